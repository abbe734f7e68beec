// CASES=workers,priority,strategies,memory chooses some. Linux only.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { LeadlineClient } from '@leadline/client';
import type { RunRequest } from '@leadline/domain';
import { madeUpValues, madeUpWorkspace, monthEnd, startClusterServers, TestWorkspace } from '@leadline/testing';
import { Client } from 'pg';
import { timed } from '../processes';
import { median, range, type Suite } from '../suite';

type Row = [measure: string, result: string];

interface Cluster {
  workspace: TestWorkspace;
  client: LeadlineClient;
  /** The variables that send a command through the API. */
  remote: Record<string, string>;
  /** Of a process that runs every service on one thread. */
  pid: number;
  number: (sql: string) => Promise<number>;
  finish: (...requests: RunRequest[]) => Promise<void>;
}

const LARGE = 'hidden: [32, 32], epochs: 100, patience: 100, seeds: 4';
const seconds = ({ wall, cpu }: { wall: number; cpu: number }): string => `${wall.toFixed(1)} s (${cpu.toFixed(1)})`;

/** Copies of `odds` that share no cached work. */
function variants(names: string[], network?: string, more = ''): Record<string, string> {
  const text = madeUpWorkspace(0, network)['strategies/odds.yaml'] + more;
  return Object.fromEntries(names.map((name) => [`strategies/${name}.yaml`, text]));
}

async function onCluster(files: Record<string, string>, measure: (cluster: Cluster) => Promise<Row[]>): Promise<Row[]> {
  const servers = await startClusterServers();
  const env = { ...servers.env, LEADLINE_THREADS: '1' };
  const workspace = new TestWorkspace(env).write(files);
  const database = new Client(servers.postgres.url);
  try {
    await database.connect();
    const { url, child } = await workspace.serve();
    const { key } = (await workspace.json('keys', 'create', '--role', 'operator')) as { key: string };
    const client = new LeadlineClient({ url, key });
    const number = async (sql: string): Promise<number> =>
      Number((await database.query<unknown[]>({ text: sql, rowMode: 'array' })).rows[0][0]);
    const finish = async (...requests: RunRequest[]): Promise<void> => {
      for (const { id } of await Promise.all(requests.map((request) => client.startRun(request)))) {
        while (await number(`select count(*) from run where id = '${id}' and status = 'running'`)) await setTimeout(20);
        if (await number(`select count(error) from run where id = '${id}'`))
          throw new Error((await client.run(id)).error ?? '');
      }
    };
    await finish({ kind: 'ingest' });
    const remote = { LEADLINE_SERVER: url, LEADLINE_KEY: key };
    return await measure({ workspace, remote, client, pid: child.pid ?? NaN, number, finish });
  } finally {
    await Promise.all([workspace.remove(), database.end()]);
    await servers.stop();
  }
}

function workers(): Promise<Row[]> {
  const files = { ...madeUpWorkspace(312), ...variants(['warm', 'one', 'two'], LARGE) };
  return onCluster(files, async ({ workspace, finish }) => {
    await finish({ kind: 'backtest', strategy: 'odds', to: monthEnd(150) });
    const one = await timed(() => finish({ kind: 'backtest', strategy: 'one' }));
    await workspace.serve();
    await finish({ kind: 'backtest', strategy: 'warm', to: monthEnd(150) });
    const two = await timed(() => finish({ kind: 'backtest', strategy: 'two' }));
    return [
      ['A large backtest, one worker', seconds(one)],
      ['Two workers', `${seconds(two)}, ${(one.wall / two.wall).toFixed(2)}x as fast`],
    ];
  });
}

function priority(): Promise<Row[]> {
  return onCluster({ ...madeUpWorkspace(312), ...variants(['a', 'b'], LARGE) }, async ({ client, number, finish }) => {
    let month = 120;
    const signals = async (count: number): Promise<number[]> => {
      const times = [];
      while (times.length < count)
        times.push((await timed(() => finish({ kind: 'live', strategy: 'odds', asOf: monthEnd(month++) }))).wall);
      return times;
    };
    const alone = median(await signals(5));
    for (const strategy of ['a', 'b']) await client.startRun({ kind: 'backtest', strategy });
    const jobs = `from task join run on id = run_id where kind = 'backtest' and task.stage = 'ann-trainer'`;
    while ((await number(`select count(task.finished_at) ${jobs}`)) < 2) await setTimeout(100);
    const beside = await signals(10);
    if (!(await number(`select count(*) ${jobs} and task.finished_at is null`))) throw new Error('the backtests ended');
    const job = await number(`select extract(epoch from min(task.finished_at - started_at)) ${jobs}`);
    return [
      ['A live signal, alone', `${alone.toFixed(2)} s`],
      ['Beside two backtests: median, worst', `${median(beside).toFixed(2)} s, ${Math.max(...beside).toFixed(2)} s`],
      [
        'The worst delay, in backtest jobs',
        `${((Math.max(...beside) - alone) / job).toFixed(2)} of ${job.toFixed(2)} s`,
      ],
    ];
  });
}

/** Each strategy reads 25 series of its own. */
function strategies(): Promise<Row[]> {
  const days = range(130).map((day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10));
  const columns = range(5000).map((series) => madeUpValues(series, days.length));
  const table = [
    ['date', ...columns.map((_, at) => `S${at}`)],
    ...days.map((day, at) => [day, ...columns.map((each) => each[at])]),
  ];
  const strategyOf = (index: number): [string, string] => {
    const mean = `(${range(25)
      .map((at) => `S${index * 25 + at}`)
      .join(' + ')}) / 25`;
    return [
      `strategies/s${index}.yaml`,
      `decide: { every: day, from: 2020-05-01 }\nfeatures: { mean: ${mean} }
regime: { inputs: [mean], states: [down, up] }\nsignal: { type: regime, state: down }`,
    ];
  };
  const files = { 'feeds/all.yaml': 'source: file\npath: data', 'data/all.csv': table.join('\n') + '\n' };
  return onCluster(files, async ({ workspace, remote, number }) => {
    Object.assign(workspace.env, remote);
    const rows: Row[] = [];
    for (const [step, count] of [50, 100, 200].entries()) {
      workspace.write(Object.fromEntries(range(count).map(strategyOf)));
      await workspace.json('run', '--as-of', `2020-05-0${3 + step * 2}`);
      const asOf = `2020-05-0${4 + step * 2}`;
      const time = await timed(() => workspace.json('run', '--as-of', asOf));
      if ((await number(`select count(*) from signal where as_of = '${asOf}'`)) !== count)
        throw new Error('signals are missing');
      rows.push([
        `A daily run of ${count} strategies`,
        `${seconds(time)}, ${((1000 * time.cpu) / count).toFixed(0)} ms of CPU each`,
      ]);
    }
    return rows;
  });
}

function memory(): Promise<Row[]> {
  const names = range(10).map((at) => `s${at}`);
  const files = { ...madeUpWorkspace(220), ...variants(names, undefined, 'refit: { every: year }') };
  return onCluster(files, async ({ pid, finish }) => {
    const megabytes: number[] = [];
    for (const month of range(100)) {
      await finish(...names.map((strategy): RunRequest => ({ kind: 'live', strategy, asOf: monthEnd(120 + month) })));
      megabytes.push(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024);
    }
    const fifths = range(5).map((fifth) => median(megabytes.slice(fifth * 20, (fifth + 1) * 20)).toFixed(0));
    return [['Memory through 1,000 runs, by fifths', `${fifths.join(', ')} MB`]];
  });
}

const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const [name, measure] of Object.entries({ workers, priority, strategies, memory }))
    if (process.env.CASES?.split(',').includes(name) ?? true) rows.push(...(await measure()));
  return { title: 'A cluster', head: ['Measure', 'Result (CPU seconds)'], rows };
};
export default suite;
