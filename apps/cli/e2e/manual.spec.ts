import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as xlsx from '@e965/xlsx';
import { codeBlocks, readPage, ROOT, startReceiver, TestWorkspace, type Receiver } from '@leadline/testing';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';

const PAGES = [
  'README.md',
  ...'api dashboard feeds files point-in-time record regime-models research signals studies trading webhooks'
    .split(' ')
    .map((name) => `docs/${name}.md`),
];
/** These never end, or need a push feed or a server's address. The delivery and feeds tests run them. */
const ELSEWHERE = /^npm |^curl |^export |--follow|leadline serve/;

const commandsOf = (path: string) =>
  codeBlocks(path)
    .flatMap(({ language, code }) => (language === 'sh' ? code.trim().split('\n') : []))
    .filter((line) => !ELSEWHERE.test(line));

const monthly = (names: string[], rows: number, value: (row: number, column: number) => number) => [
  ['date', ...names],
  ...Array.from({ length: rows }, (_, row) => [
    `${2000 + Math.floor(row / 12)}-${String((row % 12) + 1).padStart(2, '0')}-01`,
    ...names.map((_, column) => value(row, column)),
  ]),
];
const cyclical = (...names: string[]) =>
  monthly(names, 200, (row, column) => Math.sin(row * row + column) - (row % 40 < 8 ? 3 : 0)).join('\n');
const workbook = (name: string) =>
  xlsx.write(xlsx.utils.book_new(xlsx.utils.aoa_to_sheet(monthly([name], 30, (row) => 100 + row))), { type: 'buffer' });

describe("the manual's commands", () => {
  let workspace: TestWorkspace;
  let receiver: Receiver;
  let standIns: [RegExp, string][];

  beforeAll(async () => {
    [workspace, receiver] = await Promise.all([
      TestWorkspace.example({ LEADLINE_WEBHOOK_ALLOW: '127.0.0.1' }),
      startReceiver(),
    ]);
    const rates = (scale: number) => monthly(['A', 'B', 'C'], 30, (row) => scale * (5 + (row % 3))).join('\n');
    workspace
      .edit('strategies/capesize-ffa.yaml', /from: [\d-]+/, 'from: 2022-07-01')
      .write({
        'rates.xlsx': workbook('RATE'),
        'fleet.xlsx': workbook('FLEET'),
        'growth.csv': cyclical('growth'),
        'gnp.csv': cyclical('gnp'),
        'coincident.csv': cyclical('a', 'b', 'c'),
      })
      .write({ 'feeds/odd.yaml': 'source: file\npath: data/odd.csv', 'data/odd.csv': rates(1) });
    await workspace.serve();
    const webhook = await workspace.json('webhooks', 'add', receiver.url, '--include-expired');
    const spare = await workspace.json('webhooks', 'add', receiver.url);
    const [signal] = (await workspace.json('run', 'us-recession', '--as-of', '2008-12-31')).signals;
    await workspace.write({ 'data/odd.csv': rates(1000) }).run('ingest', 'odd');
    const held = (await workspace.json('quarantine')).entries.map(({ id }) => id);
    const batch = (await workspace.json('batches', '--feed', 'odd')).batches[0].id;
    const [delivery] = (await workspace.json('webhooks', 'log', webhook.id)).deliveries;
    standIns = [
      [/https:\S+|"\$SLACK_WEBHOOK_URL"/, receiver.url],
      [/(?<=revoke )ID/, (await workspace.json('keys', 'create', '--role', 'reader')).id],
      [/(?<=remove )ID/, spare.id],
      [/\bID\b/, webhook.id],
      [/\bEVENT\b/, delivery.event],
      [/\bSIGNAL\b/, signal.id],
      [/(?<=release )7 8/, held.slice(0, 2).join(' ')],
      [/(?<=show )7/, held[0]],
      [/(?<=undo )8/, held[1]],
      [/(?<=drop )9/, held[2]],
      [/\b41\b/, batch],
    ];
  });
  afterAll(() => Promise.all([workspace.remove(), receiver.stop()]));

  it.each(PAGES)('work as %s shows them', async (page) => {
    const commands = commandsOf(page).map((line) =>
      standIns.reduce((text, [placeholder, value]) => text.replace(placeholder, value), line),
    );
    expect(commands.length).toBeGreaterThan(0);
    expect(await workspace.shell(...commands)).not.toBe('');
  });
});

it('names only source files and folders that exist', () => {
  const missing = globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT }).flatMap((page) =>
    [...readPage(page).matchAll(/`((?:apps|libs|tools|infra)\/[\w./-]+)`/g)]
      .filter(([, path]) => !existsSync(join(ROOT, path)))
      .map(([, path]) => `${page}: ${path}`),
  );
  expect(missing).toEqual([]);
});

it('links only to pages and headings that exist', () => {
  const anchorsOf = (path: string) =>
    [...readPage(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT }).flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file === '' ? page : join(dirname(page), file);
        return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
