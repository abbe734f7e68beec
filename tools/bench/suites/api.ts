import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import type { Signal } from '@leadline/domain';
import { Store } from '@leadline/store';
import { kill, printed, startClusterServers, startReceiver, TestWorkspace } from '@leadline/testing';
import { cpuSecondsOf, load } from '../http-load';
import type { Suite } from '../suite';

const [STORED, STRATEGIES, SUBSCRIBERS, SIGNALS] = [1_000_000, 9, 1000, 30];
const [ROUNDS, ROUND_MILLISECONDS, OUTAGE_MILLISECONDS] = [4, 1500, 10_000];

interface Server {
  url: string;
  child: ChildProcess;
}

/** Copies a real signal. */
async function fill({ database }: Store): Promise<void> {
  await database.$executeRaw`
    insert into signal (id, strategy, as_of, on_time, body, run_id)
    select 'copy' || n, case n % ${STRATEGIES}::int when 0 then strategy else 'copy' || n % ${STRATEGIES}::int end,
      as_of - 1 - n / ${STRATEGIES}::int, false, body, run_id
    from signal, generate_series(1, ${STORED}::int) n`;
  await database.$executeRaw`analyze signal`;
}

/** In turns, so that both meet the same noise. The first round is a warm-up. */
async function throughput(servers: Server[], key: string): Promise<string[][]> {
  const totals = servers.map(() => ({ replies: 0, cpu: 0 }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, { url, child }] of servers.entries()) {
      const before = cpuSecondsOf(child);
      const replies = await load(url, key, ROUND_MILLISECONDS);
      if (round === 0) continue;
      totals[index].replies += replies;
      totals[index].cpu += cpuSecondsOf(child) - before;
    }
  }
  const compare = (name: string, [ours, empty]: number[]): string[] => [
    name,
    `${ours.toFixed(0)} against ${empty.toFixed(0)} (${(ours / empty).toFixed(2)})`,
  ];
  return [
    compare(
      '`latest` against an empty route, requests a second',
      totals.map(({ replies }) => (1000 * replies) / ROUNDS / ROUND_MILLISECONDS),
    ),
    compare(
      "The same, for each second of the server's CPU",
      totals.map(({ replies, cpu }) => replies / cpu),
    ),
  ];
}

function publish(store: Store, signal: Signal, id: string, onCompose?: () => void): Promise<Signal> {
  const compose = (): Signal[] => {
    onCompose?.();
    return [{ ...signal, id }];
  };
  const run = { id: signal.lineage.run, createdAt: new Date() };
  return store.signals.publish({ ...signal, run, onTime: false, compose, repeats: () => false });
}

/** Timed from inside the transaction, before its writes, which overstates the delay from its commit. */
async function fanOut(store: Store, signal: Signal, { url, child }: Server, key: string): Promise<string[][]> {
  const streams: IncomingMessage[] = [];
  while (streams.length < SUBSCRIBERS) {
    const request = get(`${url}/v1/stream`, { headers: { authorization: `Bearer ${key}` }, agent: false });
    streams.push(...((await once(request, 'response')) as [IncomingMessage]));
  }
  const delays: number[] = [];
  let startedAt = 0;
  for (const stream of streams)
    stream.on('data', (chunk: Buffer) => {
      if (chunk.includes('event: signal')) delays.push(performance.now() - startedAt);
    });
  const cpuBefore = cpuSecondsOf(child);
  for (let sent = 1; sent <= SIGNALS; sent++) {
    await setTimeout(50);
    await publish(store, signal, `streamed${sent}`, () => (startedAt = performance.now()));
    while (delays.length < sent * SUBSCRIBERS) await setTimeout(10);
  }
  const cpu = (1000 * (cpuSecondsOf(child) - cpuBefore)) / SIGNALS;
  for (const stream of streams) stream.destroy();
  delays.sort((a, b) => a - b);
  const at = (share: number): string => delays[Math.ceil(share * delays.length) - 1].toFixed(0);
  return [
    [`Delay to ${SUBSCRIBERS} subscribers, ms`, `median ${at(0.5)}, p99 ${at(0.99)}, worst ${at(1)}`],
    ["The server's CPU for each such signal, ms", cpu.toFixed(0)],
  ];
}

async function outage(store: Store, signal: Signal): Promise<string[]> {
  const receiver = await startReceiver();
  receiver.answers.set('/', 0);
  await store.webhooks.add({ url: receiver.url, includeExpired: true });
  for (let sent = 0; sent < SIGNALS; sent++) {
    await publish(store, signal, `hooked${sent}`);
    await setTimeout(OUTAGE_MILLISECONDS / SIGNALS);
  }
  receiver.answers.clear();
  const backAt = performance.now();
  while ((await store.deliveries.pending()) > 0) await setTimeout(50);
  receiver.stop();
  const ids = new Set(receiver.received.map(({ headers }) => headers['webhook-id']));
  const seconds = ((performance.now() - backAt) / 1000).toFixed(1);
  return [
    `A receiver down for ${OUTAGE_MILLISECONDS / 1000} s`,
    `${ids.size} of ${SIGNALS} signals, ${seconds} s after it came back`,
  ];
}

const suite: Suite = async () => {
  const servers = await startClusterServers();
  const workspace = await TestWorkspace.example();
  const empty = spawn(process.execPath, ['tools/bench/peers/empty-nest.mjs']);
  const [emptyUrl] = await printed(empty, /http:\S+(?=\n)/);
  const store = await Store.cluster(servers.postgres.url);
  try {
    Object.assign(workspace.env, {
      ...servers.env,
      LEADLINE_RATE_LIMIT: '1000000',
      LEADLINE_WEBHOOK_ALLOW: '127.0.0.1',
    });
    const { url, child } = await workspace.serve();
    const { signals } = (await workspace.json('run', 'us-recession', '--as-of', '1990-01-31')) as { signals: Signal[] };
    await fill(store);
    const { key } = await store.keys.create({ role: 'reader' });
    await setTimeout(1000);
    const rows = [
      ...(await throughput(
        [
          { url: `${url}/v1/signals/latest`, child },
          { url: emptyUrl, child: empty },
        ],
        key,
      )),
      ...(await fanOut(store, signals[0], { url, child }, key)),
      await outage(store, signals[0]),
    ];
    return { title: `The API, with ${STORED} signals stored`, head: ['Measure', 'Result'], rows };
  } finally {
    await Promise.all([workspace.remove(), kill(empty), store.close()]);
    await servers.stop();
  }
};
export default suite;
