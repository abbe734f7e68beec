import { join } from 'node:path';
import { readPage, ROOT, TestWorkspace } from '@leadline/testing';
import { expect, it, onTestFinished } from 'vitest';

const PAGE = 'docs/tutorial.md';
const RUN_IDS = ['5b0c7a52-91d4-4c0e-8f3a-27e6d1b94a08', 'c81f3e67-0a2b-4d95-b7c4-6f58e2a0d913'];

/** Ids differ from one run to the next. */
function withFixedIds(output: string): string {
  let count = 0;
  return output
    .replace(/[\da-f]{8}-[\da-f-]{27}/g, () => RUN_IDS[count++])
    .replace(/(?<=signal )[\da-f]{20}/, '3f9a1c07be52d8460a7e');
}

// After a change to what a command prints, `npx vitest run tutorial -u` writes the new output into the page.
it('prints what the tutorial shows, and finds the lead that is planted in its spreadsheet', async () => {
  const page = readPage(PAGE);
  const workspace = new TestWorkspace({ LEADLINE_CLOCK: /LEADLINE_CLOCK=(\S+)/.exec(page)![1], LEADLINE_THREADS: '1' });
  onTestFinished(() => workspace.remove());
  workspace.write({ 'port-queue.csv': readPage('docs/examples/port-queue.csv'), 'strategies/.keep': '' });
  // Commands print the same through a server, and start far sooner.
  await workspace.serve();

  let [shown, output] = ['', ''];
  for (const part of page.split(/(^```\w+\n.*?^```)/ms)) {
    const [, language, code] = /^```(\w+)\n(.*)```$/s.exec(part) ?? [];
    if (language === 'yaml') workspace.write({ [/^# (\S+)/.exec(code)![1]]: code });
    if (language === 'sh') output = await workspace.shell(code);
    shown += language === 'text' ? `\`\`\`text\n${withFixedIds(output)}\`\`\`` : part;
  }
  expect(shown).toMatch(/Edge: unproven[^]*\bproven [^]*It is better[^]*route passed[^]*route as of 2024-12-29/);
  await expect(shown).toMatchFileSnapshot(join(ROOT, PAGE));
}, 300_000);
