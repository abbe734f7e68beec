// Stores three days of a made-up desk as this release writes them: the workspace, which holds its local store's own
// folder and a backup, and what the commands printed. Every later release must open both, and replay their signals.
// Run `npm run build && npx tsx tools/release/make-desk-fixture.ts` for each release, after make-fixture.ts.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, startReceiver, TestWorkspace } from '@leadline/testing';
import { archiveWorkspace } from './archive';
import { DESK_DEFINITIONS, deskData } from './desk-workspace';

/** Moves the whole process to `NOW`, the database included, and keeps the host's name out of the audit log. */
const PRELOAD = `require('node:os').hostname = () => 'host';
require('node:module').syncBuiltinESMExports();
const Real = Date;
const shift = Real.parse(process.env.NOW) - Real.now();
const now = () => Real.now() + shift;
globalThis.Date = new Proxy(Real, {
  construct: (_, args, type) => Reflect.construct(Real, args.length > 0 ? args : [now()], type),
  get: (_, key) => (key === 'now' ? now : Real[key]),
});
`;

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { version: string };
const target = join(ROOT, 'apps/cli/e2e/releases', version, 'desk');
const receiver = await startReceiver();
const env = { NODE_OPTIONS: '--require ./preload.cjs', USER: 'desk', LEADLINE_WEBHOOK_ALLOW: '127.0.0.1' };
const desk = new TestWorkspace(env).write({ ...DESK_DEFINITIONS, 'preload.cjs': PRELOAD });

function morningAfter(date: string): void {
  desk.env.NOW = new Date(Date.parse(`${date}T06:00Z`) + 86_400_000).toISOString();
  desk.write(deskData(date));
}

try {
  morningAfter('2010-03-01');
  desk.write({
    'data/extra/held.csv': 'date,HELD\n2009-10-01,1\n2009-11-01,2\n2009-12-01,3\n',
    'data/extra/undone.csv': 'date,UNDONE\n2009-10-01,1\n2009-11-01,2\n2009-12-01,3\n',
    'data/extra/dated.csv':
      'series,date,realtime_start,value\nDATED,2009-11-01,2009-12-04,1\nDATED,2009-11-01,2010-01-08,2\nDATED,2009-12-01,2010-01-08,3\n',
  });
  const { key } = (await desk.json('keys', 'create', '--role', 'operator')) as { key: string };
  await desk.json('webhooks', 'add', `${receiver.url}/signals`, '--strategy', 'phase');
  await desk.json('run');

  morningAfter('2010-03-02');
  desk.edit('data/extra/held.csv', /$/, '2010-01-01,40\n').edit('data/extra/undone.csv', /$/, '2010-01-01,9\n');
  desk.edit('data/freight.csv', /(?<=2010-03-01,)[\d.]+/, '101');
  const { feeds } = (await desk.json('ingest', 'extra')) as { feeds: { loads: { batch: number }[] }[] };
  await desk.json('batches', 'withdraw', String(feeds[0].loads[0].batch));

  morningAfter('2010-03-03');
  desk.edit('data/freight.csv', /(?<=2010-03-01,)[\d.]+/, '101');
  await desk.json('run');
  await desk.json('backtest', 'odds');
  const { signals } = (await desk.json('signals', 'order')) as { signals: { id: string }[] };
  await desk.json('retract', signals[1].id, '--reason', 'Sent by mistake');
  await desk.json('pause', 'mix', '--reason', 'Under review');

  const printed: Record<string, unknown> = { key };
  for (const command of ['signals', 'series', 'batches', 'quarantine', 'keys list', 'webhooks list'])
    printed[command] = await desk.json(...command.split(' '));
  mkdirSync(target, { recursive: true });
  await desk.json('backup', 'backup.gz');
  writeFileSync(join(target, 'printed.jsonl'), `${JSON.stringify(printed)}\n`);
  rmSync(join(desk.folder, 'preload.cjs'));
  writeFileSync(join(target, 'workspace.zip.br'), archiveWorkspace(desk.folder));
  console.log(`Wrote ${target}`);
} finally {
  receiver.stop();
  await desk.remove();
}
