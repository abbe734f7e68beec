// Stores a backup of made-up data as this release writes it. Every later release must restore it, and replay its signals.
// Run `npm run build && npx tsx tools/release/make-fixture.ts` for each release, and never change an earlier release's files.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { madeUpCsv, madeUpWorkspace, monthEnd, ROOT, TestWorkspace } from '@leadline/testing';

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { version: string };
const folder = join(ROOT, 'apps/cli/e2e/releases', version);
// The audit log names the user and the host, and a stored file should name neither.
const workspace = new TestWorkspace({ NODE_OPTIONS: '--require ./anonymous.cjs', USER: 'desk' }).write({
  ...madeUpWorkspace(122),
  'anonymous.cjs': "require('node:os').hostname = () => 'host'; require('node:module').syncBuiltinESMExports();",
});
try {
  await workspace.json('keys', 'create', '--role', 'reader');
  await workspace.json('run', '--as-of', monthEnd(121));
  workspace.write({ 'data/made-up.csv': madeUpCsv(['WAVE', 'TIDE'], 124) });
  await workspace.json('run', '--as-of', monthEnd(123));
  await workspace.json('pause', 'odds', '--reason', 'To be restored');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await workspace.json('backup', join(folder, 'backup.gz'));
  writeFileSync(join(folder, 'signals.jsonl'), `${JSON.stringify(await workspace.json('signals'))}\n`);
  console.log(`Wrote ${folder}`);
} finally {
  await workspace.remove();
}
