import { setTimeout } from 'node:timers/promises';
import { seededRandom } from '@leadline/domain';
import {
  lacksClusterServers,
  madeUpCsv,
  madeUpWorkspace,
  monthEnd,
  startReceiver,
  TestWorkspace,
} from '@leadline/testing';
import { Queue } from 'bullmq';
import { Pool } from 'pg';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import {
  essenceOf,
  eventually,
  finished,
  Replica,
  startFaultyServers,
  startServer,
  undisturbed,
} from './faults.fixture';

const FAULTS = Number(process.env.FAULTS ?? 15);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const STAGES = ['ingestion', 'features', 'hmm-trainer', 'ann-trainer', 'publisher'];
const LOCK_SECONDS = 2;
const TIMEOUT = 600_000 + FAULTS * 20_000;

// Each fault has a new month's signal to strike, and a feed of its own.
const DATES = Array.from({ length: FAULTS }, (_, round) => monthEnd(120 + round));
const FILES = madeUpWorkspace(120 + FAULTS);
// A zero with a sign must be stored alike by PostgreSQL and PGlite.
FILES['data/made-up.csv'] = FILES['data/made-up.csv'].replace(/(?<=^2001-01,)[^,]*/m, '-0.000');
for (const round of DATES.keys()) {
  FILES[`feeds/side-${round}.yaml`] = `source: file\npath: data/side-${round}.csv\n`;
  FILES[`data/side-${round}.csv`] = madeUpCsv([`SIDE_${round}`], 24);
}

let expected;
beforeAll(async () => {
  expected = await undisturbed(FILES, DATES);
  expect(expected.map(({ asOf }) => asOf)).toEqual(DATES);
}, TIMEOUT);

async function subscribe(client) {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.stop());
  for (const path of ['/a', '/b']) await client.admin.addWebhook({ url: receiver.url + path, includeExpired: true });
  await finished(client, await client.startRun({ kind: 'ingest', feed: 'made-up' }));
  return receiver;
}

/** A webhook may come twice, always under the same id. The stream gives each signal once. */
async function expectAllDelivered(client, receiver, streams, wanted) {
  const { signals } = await client.signals({ limit: 1000 });
  expect(essenceOf(signals)).toEqual(wanted);
  const ids = signals.map(({ id }) => id).reverse();
  await eventually(() => {
    for (const streamed of streams) expect(streamed).toEqual(ids);
    for (const path of ['/a', '/b']) {
      const hooks = receiver.received.filter((request) => request.path === path);
      const distinct = new Map(hooks.map(({ headers, body }) => [headers['webhook-id'], JSON.parse(body).data.id]));
      expect([...distinct.values()].sort()).toEqual(ids.toSorted());
    }
  });
  return ids;
}

it.skipIf(lacksClusterServers())(
  `loses nothing in a cluster through ${FAULTS} faults`,
  async () => {
    const servers = await startFaultyServers();
    const began = new Date();
    const workspace = new TestWorkspace({
      ...servers.env,
      LEADLINE_THREADS: '1',
      LEADLINE_LOCK_SECONDS: String(LOCK_SECONDS),
      LEADLINE_WEBHOOK_ALLOW: '127.0.0.1',
    }).write(FILES);
    const database = new Pool({ connectionString: servers.postgres.url }).on('error', () => undefined);
    const rows = async (sql) => (await eventually(() => database.query(sql))).rows;
    const { key } = await workspace.json('keys', 'create', '--role', 'operator');
    const workers = [...STAGES, ...STAGES].map((name) => new Replica(workspace, ['service', name]));
    const apis = await Promise.all([1, 2].map(() => startServer(workspace, ['service', 'api'], key)));
    const replicas = [...workers, ...apis.map(({ replica }) => replica)];
    onTestFinished(async () => {
      for (const worker of workers) worker.retire();
      await Promise.all([...apis.map((api) => api.stop()), database.end()]);
      await Promise.all([workspace.remove(), servers.stop()]);
    });
    await Promise.all(replicas.map((replica) => replica.ready()));
    const receiver = await subscribe(apis[0].client);

    const random = seededRandom(SEED);
    const pick = (list) => list[random.integer(list.length)];
    let turn = 0;
    // A request whose answer is lost is sent again, so some runs are doubled too.
    const start = (request) => eventually(() => apis[turn++ % 2].client.startRun(request));
    const open = `from task join run on run.id = run_id
      where status = 'running' and opened_at is not null and task.finished_at is null`;
    /** The replica that has just taken a job of that stage, or any of the stage's if the work has passed by unseen. */
    const holderOf = (stage) =>
      vi.waitUntil(
        async () => {
          const tasks = await rows(`select task.stage, worker ${open}`);
          const own = workers.filter(({ args, isReady }) => isReady && args[1] === stage);
          const busy = own.find(({ child }) => tasks.some(({ worker }) => worker?.endsWith(`:${child.pid}`)));
          return busy ?? (tasks.every((task) => STAGES.indexOf(task.stage) > STAGES.indexOf(stage)) && own[0]);
        },
        { timeout: 300_000, interval: 5 },
      );
    const midJob = (strike) => async () => strike(await holderOf(pick(STAGES)));
    const faults = [
      ...STAGES.map((stage) => async () => (await holderOf(stage)).end('SIGKILL')),
      async () => {
        const { replica } = pick(apis);
        await Promise.all([replica.ready(), holderOf('publisher')]);
        replica.end('SIGKILL');
      },
      midJob((holder) => holder.end('SIGTERM')),
      midJob((holder) => void holder.freeze(3000 * LOCK_SECONDS)),
      midJob(() => servers.postgres.restart(pick(['SIGQUIT', 'SIGINT']))),
      midJob(() => servers.primary().server.restart('SIGKILL')),
      midJob(() => servers.primary().client.flushall()),
      midJob(servers.failOver),
      midJob(async () => {
        const { replica, client } = pick(apis);
        await replica.ready();
        const [, answer] = await Promise.all([
          servers.deadenDatabase(pick([0, 3000])),
          client.signals().catch((error) => error),
        ]);
        expect(answer.signals ? 503 : answer.status, String(answer)).toBe(503);
      }),
      midJob(async () => {
        await rows(
          `alter system set timezone = '${pick(['America/Los_Angeles', 'Asia/Kathmandu', 'Pacific/Auckland'])}'`,
        );
        await rows('select pg_reload_conf()');
      }),
      midJob(async () => {
        for (const data of await rows(`select run_id as "runId", task.stage, index ${open}`)) {
          const queue = new Queue(data.stage, { connection: servers.primary().client, prefix: 'leadline' });
          await queue.addBulk([1, 2].map(() => ({ name: data.stage, data })));
          await queue.close();
        }
      }),
    ];

    // Each kind comes once in every fifteen, in a seeded order.
    const deck = [];
    for (const [round, asOf] of DATES.entries()) {
      if (deck.length === 0) deck.push(...faults);
      await start({ kind: 'ingest', feed: `side-${round}` });
      await start({ kind: 'live', strategy: 'odds', asOf });
      await deck.splice(random.integer(deck.length), 1)[0]();
    }

    await eventually(async () => expect(await rows(`select run.id, task.stage ${open}`)).toEqual([]));
    expect(await rows("select kind, status, error from run where status <> 'done'")).toEqual([]);
    expect(await rows("select output from task where output->>'error' is not null")).toEqual([]);
    expect(await rows('select count(*)::int as loads, count(distinct feed)::int as feeds from batch')).toEqual([
      { loads: FAULTS + 1, feeds: FAULTS + 1 },
    ]);
    const [{ first, last }] =
      await rows(`select min(at) as first, max(at) as last from (select created_at as at from event
      union all select finished_at from run union all select started_at from task union all select at from audit_entry) times`);
    expect([began <= first, last <= new Date()]).toEqual([true, true]);
    await apis[0].replica.ready();
    const streams = apis.map(({ streamed }) => streamed);
    const ids = await expectAllDelivered(apis[0].client, receiver, streams, expected);
    await eventually(async () => {
      const entries = await servers.primary().client.xrange('leadline:events', '-', '+');
      expect(entries.map(([, fields]) => JSON.parse(fields.at(-1)).data.id)).toEqual(ids);
    });
    expect(replicas.flatMap(({ crashes }) => crashes)).toEqual([]);
    const [tally] = await rows(`select count(distinct run_id)::int as runs, count(*)::int as tasks,
      count(*) filter (where attempts > 1)::int as retaken, max(deaths) as "mostDeaths", sum(failures)::int as errors from task`);
    if (process.env.FAULTS) process.stdout.write(`${JSON.stringify(tally)}\n`);
    expect(tally.errors).toBe(0);
    expect(tally.retaken).toBeGreaterThan(0);
  },
  TIMEOUT,
);

it(
  'loses nothing locally when the server is killed',
  async () => {
    const rounds = Math.ceil(FAULTS / 8);
    const workspace = new TestWorkspace({ LEADLINE_THREADS: '1', LEADLINE_WEBHOOK_ALLOW: '127.0.0.1' }).write(FILES);
    const { key } = await workspace.json('keys', 'create', '--role', 'operator');
    const { replica, client, streamed, stop } = await startServer(workspace, ['serve'], key);
    onTestFinished(() => stop().then(() => workspace.remove()));
    await replica.ready();
    const receiver = await subscribe(client);

    const random = seededRandom(SEED);
    const runs = [];
    for (const asOf of DATES.slice(0, rounds)) {
      const run = await client.startRun({ kind: 'live', strategy: 'odds', asOf });
      const stage = random.integer(STAGES.length);
      while (STAGES.indexOf((await client.run(run.id)).stage) < stage) await setTimeout(10);
      runs.push(run);
      replica.end('SIGKILL');
      await replica.ready();
    }
    for (const run of runs) expect(await finished(client, run)).toMatchObject({ status: 'done' });
    await expectAllDelivered(client, receiver, [streamed], expected.slice(0, rounds));
    expect(replica.crashes).toEqual([]);
  },
  TIMEOUT,
);
