import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printed, startClusterServers, TestWorkspace } from '@leadline/testing';
import { timed } from '../processes';
import type { Suite } from '../suite';
import { DATES, writeTable, type Layout } from '../tables';

/** Layout, days and series. */
const CASES: [Layout, number, number][] = [
  ['wide', 10_000, 100],
  ['long', 10_000, 100],
  ['wide', 200, 5000],
  ['long', 200, 5000],
  ['wide', 10_000, 1000],
  ['long', 10_000, 1000],
];
const COLUMNS = 'series_id, period, released_on, batch_id, value, basis';

function peakOf(pid: number): string {
  const kilobytes = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return (Number(kilobytes) / 1024).toFixed(0);
}

/** Sends the workspace's later commands through an API, so that they open no store of their own. */
async function goThroughApi(workspace: TestWorkspace): Promise<void> {
  const { key } = (await workspace.json('keys', 'create', '--role', 'operator')) as { key: string };
  const [url] = await printed(workspace.spawn(['service', 'api', '--port', '0']), /http:\/\/127\.0\.0\.1:\d+(?=\D)/);
  Object.assign(workspace.env, { LEADLINE_SERVER: url, LEADLINE_KEY: key });
}

async function measure([layout, days, seriesCount]: (typeof CASES)[number], hasApi: boolean): Promise<string[]> {
  const servers = await startClusterServers();
  const workspace = new TestWorkspace(servers.env);
  const psql = (command: string): Buffer => execFileSync('psql', [servers.postgres.url, '-qc', command]);
  const ingest = (): ReturnType<typeof timed> => timed(() => workspace.json('ingest'));
  try {
    workspace.write({ 'feeds/big.yaml': 'source: file\npath: data' });
    mkdirSync(join(workspace.folder, 'data'));
    writeTable(join(workspace.folder, 'data/big.csv'), layout, DATES.slice(0, days), seriesCount);
    const { pid = NaN } = await workspace.service('ingestion');
    if (hasApi) await goThroughApi(workspace);
    const load = await ingest();
    const peak = peakOf(pid);

    const rows = join(workspace.folder, 'rows.tsv');
    psql(`\\copy observation (${COLUMNS}) to '${rows}'`);
    psql('create table twin (like observation including all)');
    const copy = await timed(() => psql(`\\copy twin (${COLUMNS}) from '${rows}'`));
    psql('drop table twin');

    const unchanged = await ingest();
    writeFileSync(join(workspace.folder, 'data/more.csv'), `date,S0\n${DATES[days]},500\n`);
    const oneRow = await ingest();
    const line = layout === 'wide' ? `${DATES[days]}${',500'.repeat(seriesCount)}` : `S1,${DATES[days]},500`;
    appendFileSync(join(workspace.folder, 'data/big.csv'), `${line}\n`);
    const appended = await ingest();
    const both = ({ wall, cpu }: typeof load): string => `${wall.toFixed(1)} (${cpu.toFixed(1)})`;
    return [
      `${layout}, ${seriesCount} × ${days}${hasApi ? ', `--server`' : ''}`,
      ...[copy, load].map(both),
      both({ wall: load.wall / copy.wall, cpu: load.cpu / copy.cpu }),
      peak,
      ...[unchanged, oneRow, appended].map(both),
      peakOf(pid),
    ];
  } finally {
    await workspace.remove();
    await servers.stop();
  }
}

const ingest: Suite = async () => {
  const rows: string[][] = [];
  for (const each of CASES.filter(([, days, seriesCount]) => days * seriesCount <= 1e6))
    rows.push(await measure(each, true));
  for (const each of CASES) rows.push(await measure(each, false));
  const head = [
    'CSV, series × days',
    '`\\copy`',
    '`ingest`',
    'Ratio',
    'Peak MB',
    'Unchanged',
    'One-row file',
    'Row appended',
    'Peak MB by then',
  ];
  return { title: 'Loading into PostgreSQL: seconds elapsed (and of CPU)', head, rows };
};
export default ingest;
