import { setTimeout } from 'node:timers/promises';
import { LeadlineClient } from '@leadline/client';
import { freePort, printed, startPostgres, startRedis, startRelay, TestWorkspace } from '@leadline/testing';
import { Redis } from 'ioredis';
import { Client } from 'pg';
import { vi } from 'vitest';

export const PATIENCE = { timeout: 300_000, interval: 100 };
export const eventually = (check) => vi.waitFor(check, PATIENCE);

/** A PostgreSQL outside UTC and two Redis servers, which the services reach through relays. */
export async function startFaultyServers() {
  const [postgres, ...redises] = await Promise.all([startPostgres(), startRedis(), startRedis()]);
  const admin = new Client(postgres.url);
  await admin.connect();
  await admin.query("alter system set timezone = 'Asia/Singapore'");
  await admin.query('select pg_reload_conf()').finally(() => admin.end());
  const nodes = redises.map((server) => ({
    server,
    client: new Redis(server.url, { maxRetriesPerRequest: null }).on('error', () => undefined),
  }));
  const [toPostgres, toRedis] = await Promise.all([startRelay(postgres.url), startRelay(redises[0].url)]);
  return {
    postgres,
    env: { LEADLINE_DATABASE_URL: toPostgres.url, LEADLINE_REDIS_URL: toRedis.url },
    primary: () => nodes[0],
    /** The old primary keeps its clients, as a replica. */
    async failOver() {
      const [promoted, demoted] = nodes.reverse();
      await eventually(() => promoted.client.replicaof('no', 'one'));
      await demoted.client.replicaof('127.0.0.1', new URL(promoted.server.url).port);
      toRedis.target = promoted.server.url;
    },
    /** Every open connection goes dead without closing, and so do those made within the given time. */
    async deadenDatabase(milliseconds) {
      toPostgres.isDown = true;
      toPostgres.deaden();
      await setTimeout(milliseconds);
      toPostgres.isDown = false;
    },
    async stop() {
      for (const { client } of nodes) client.disconnect();
      for (const relay of [toPostgres, toRedis]) relay.stop();
      await Promise.all([postgres, ...redises].map((server) => server.stop()));
    },
  };
}

/** A process that is started again whenever it ends, as a pod is. */
export class Replica {
  /** What it printed before each end that no test asked for. */
  crashes = [];
  isReady = false;

  constructor(workspace, args, env = {}) {
    Object.assign(this, { workspace, args, env });
    this.start();
  }

  start() {
    let output = '';
    const child = (this.child = this.workspace.spawn(this.args, this.env));
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (output = (output + text).slice(-3000)));
    printed(child, /"msg":"ready"|is serving/).then(
      () => (this.isReady = !child.killed),
      () => undefined,
    );
    child.once('exit', () => {
      if (this.isReady) this.crashes.push(output);
      this.isReady = false;
      if (!this.isRetired) this.start();
    });
  }

  ready() {
    return vi.waitUntil(() => this.isReady, PATIENCE);
  }

  end(signal) {
    this.isReady = false;
    this.child.kill(signal);
  }

  async freeze(milliseconds) {
    const { child } = this;
    child.kill('SIGSTOP');
    await setTimeout(milliseconds);
    child.kill('SIGCONT');
  }

  retire() {
    this.isRetired = true;
    this.end('SIGKILL');
  }
}

/** A replica that serves the API on one port, with a trader who follows its stream throughout. */
export async function startServer(workspace, command, key) {
  const port = String(await freePort());
  const replica = new Replica(workspace, [...command, '--port', port]);
  const client = new LeadlineClient({ url: `http://127.0.0.1:${port}`, key });
  const [streamed, stopping] = [[], new AbortController()];
  const following = (async () => {
    for await (const { data } of client.stream({ after: 0, signal: stopping.signal })) streamed.push(data.id);
  })();
  return { replica, client, streamed, stop: () => (replica.retire(), stopping.abort(), following) };
}

export async function finished(client, { id }) {
  return eventually(async () => {
    const run = await client.run(id);
    if (run.status === 'running') throw new Error(`run ${id} is still at ${run.stage}`);
    return run;
  });
}

/** Without what says when and by which run a signal was made, or depends on the order in which they went out. */
export const essenceOf = (signals) =>
  signals
    .map(({ publishedAt, changed, lineage: { run, ledger, ...lineage }, ...signal }) => ({ ...signal, lineage }))
    .sort((a, b) => a.asOf.localeCompare(b.asOf));

/** The signals of `odds` on those dates, in a local workspace that nothing disturbs. */
export async function undisturbed(files, dates) {
  const workspace = new TestWorkspace({ LEADLINE_THREADS: '1' }).write(files);
  try {
    const { url } = await workspace.serve();
    const client = new LeadlineClient({ url, key: JSON.parse(workspace.read('.leadline/holder.json')).server.key });
    await finished(client, await client.startRun({ kind: 'ingest', feed: 'made-up' }));
    for (const asOf of dates) await finished(client, await client.startRun({ kind: 'live', strategy: 'odds', asOf }));
    return essenceOf((await client.signals({ limit: 1000 })).signals);
  } finally {
    await workspace.remove();
  }
}
