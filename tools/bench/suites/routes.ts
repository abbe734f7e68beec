// Every route in the OpenAPI document, one request at a time, on a usual desk and on one ten times its size.
import { LeadlineClient } from '@leadline/client';
import { formatDay, type RunView, type Signal } from '@leadline/domain';
import { Store } from '@leadline/store';
import { madeUpValues, startClusterServers, startReceiver, TestWorkspace } from '@leadline/testing';
import { packWorkspace } from '@leadline/workspace';
import { median, range, type Suite } from '../suite';

const USUAL = { strategies: 20, series: 500, days: 2500, signals: 10_000 };
const REPEATS = 7;
const FIRST_DAY = 18_000;

/** A route, and what gives the address and body of its next request. */
type Case = [route: string, prepare: () => Promise<{ url: string; body?: object }> | { url: string; body?: object }];

function tableOf(names: string[], days: number, scale = 1): string {
  const columns = names.map((_, seed) => madeUpValues(seed, days));
  const rows = range(days).map((day) => [
    formatDay(FIRST_DAY - days + 1 + day),
    ...columns.map((each) => scale * (5 + Number(each[day]))),
  ]);
  return [['date', ...names], ...rows].join('\n');
}

/** Every strategy reads the one long series, and decides on each of its last tenth of days. */
function deskOf({ strategies, series, days }: typeof USUAL): Record<string, string> {
  const strategy = `decide: { every: day, from: ${formatDay(FIRST_DAY - days / 10)} }
refit: { every: year }
features: { level: LONG }
regime: { inputs: [level], states: [down, up], restarts: 1 }
signal: { type: regime, state: down }`;
  const names = range(series).map((at) => `S${at}`);
  return {
    ...Object.fromEntries(range(strategies).map((at) => [`strategies/s${at}.yaml`, strategy])),
    'feeds/all.yaml': 'source: file\npath: data\n',
    'feeds/pushed.yaml': 'source: push\n',
    'data/long.csv': tableOf(['LONG'], days),
    'data/wide.csv': tableOf(names, 100),
  };
}

async function casesOf(client: LeadlineClient, desk: TestWorkspace, send: Send, hook: string): Promise<Case[]> {
  const { admin, ledger } = client;
  const [signal] = ((await desk.json('run', '--as-of', formatDay(FIRST_DAY))) as { signals: Signal[] }).signals;
  await desk.json('backtest', 's0');
  const [backtest] = await client.runs();
  const webhook = await admin.addWebhook({ url: hook, includeExpired: true });
  const archive = await packWorkspace(desk.folder);
  const reason = { reason: 'A benchmark' };
  const ended = async (run: RunView): Promise<string> =>
    run.status === 'running' ? ended(await client.run(run.id)) : run.id;
  const start = async (): Promise<RunView> => client.startRun({ kind: 'ingest', feed: 'pushed' });
  let pushes = 0;
  /** A new series, or the last one in another unit. */
  const file = (scale = 1): Buffer => Buffer.from(tableOf([`P${scale === 1 ? ++pushes : pushes}`], 100, scale));
  const push = (body: Buffer): Promise<unknown> => send('POST', '/v1/feeds/pushed/push', body);
  const newBatch = async (): Promise<number> => {
    await push(file());
    return (await ledger.batches({ limit: 1 })).batches[0].id;
  };
  const held = async (action: string): Promise<{ url: string }> => {
    await newBatch();
    await push(file(1000));
    return { url: `/v1/quarantine/${(await ledger.quarantine({ limit: 1 })).entries[0].id}/${action}` };
  };
  const withdrawn = async (): Promise<number> => {
    const batch = await newBatch();
    await ended(await client.startRun({ kind: 'ingest', amend: { action: 'withdraw', batch } }));
    return batch;
  };
  const filled = (route: string, value: string, body?: object): Case => [
    route,
    () => ({ url: route.split(' ')[1].replace(/\{\w+\}/, value), body }),
  ];
  return [
    ...['', '/explanation'].map((part) => filled(`GET /v1/signals/{id}${part}`, signal.id)),
    ...['', '/revisions'].map((part) => filled(`GET /v1/series/{name}${part}`, 'LONG')),
    filled('GET /v1/strategies/{name}/backtest', 's0'),
    filled('GET /v1/runs/{id}', backtest.id),
    filled('GET /v1/webhooks/{id}/deliveries', webhook.id),
    ...['enable', 'rotate', 'replay'].map((action) => filled(`POST /v1/webhooks/{id}/${action}`, webhook.id, {})),
    filled('POST /v1/signals/{id}/retract', signal.id, reason),
    filled('POST /v1/strategies/{name}/pause', 's1', reason),
    filled('POST /v1/strategies/{name}/resume', 's1'),
    filled('POST /v1/keys', '', { role: 'reader' }),
    filled('POST /v1/webhooks', '', { url: hook }),
    filled('POST /v1/runs', '', { kind: 'ingest', feed: 'pushed' }),
    filled('PUT /v1/workspace', '', archive),
    ['POST /v1/feeds/{name}/push', () => ({ url: '/v1/feeds/pushed/push', body: file() })],
    ['POST /v1/runs/{id}/cancel', async () => ({ url: `/v1/runs/${(await start()).id}/cancel` })],
    ['POST /v1/runs/{id}/retry', async () => ({ url: `/v1/runs/${await ended(await start())}/retry` })],
    ['DELETE /v1/keys/{id}', async () => ({ url: `/v1/keys/${(await admin.createKey({ role: 'reader' })).id}` })],
    ['DELETE /v1/webhooks/{id}', async () => ({ url: `/v1/webhooks/${(await admin.addWebhook({ url: hook })).id}` })],
    ['POST /v1/batches/{id}/withdraw', async () => ({ url: `/v1/batches/${await newBatch()}/withdraw` })],
    ['POST /v1/batches/{id}/restore', async () => ({ url: `/v1/batches/${await withdrawn()}/restore` })],
    ['POST /v1/quarantine/{id}/release', () => held('release')],
    ['POST /v1/quarantine/{id}/drop', () => held('drop')],
  ];
}

type Send = (method: string, path: string, body?: object) => Promise<void>;

function senderFor(url: string, key: string): Send {
  return async (method, path, body) => {
    const isFile = body instanceof Uint8Array;
    const reply = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(body && !isFile && { 'content-type': 'application/json' }) },
      body: isFile ? Buffer.from(body) : body && JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    await (path === '/v1/stream' ? reply.body?.cancel() : reply.arrayBuffer());
  };
}

/** Median milliseconds, by route. */
async function measure(size: typeof USUAL): Promise<Map<string, number>> {
  const [servers, receiver] = await Promise.all([startClusterServers(), startReceiver()]);
  const pod = new TestWorkspace({
    ...servers.env,
    LEADLINE_RATE_LIMIT: '100000',
    LEADLINE_WEBHOOK_ALLOW: '127.0.0.1',
  });
  const desk = new TestWorkspace().write(deskOf(size));
  const store = await Store.cluster(servers.postgres.url);
  try {
    const { url } = await pod.serve();
    const { key } = await store.keys.create({ role: 'operator' });
    Object.assign(desk.env, { LEADLINE_SERVER: url, LEADLINE_KEY: key });
    await desk.json('apply');
    const send = senderFor(url, key);
    const cases = new Map(await casesOf(new LeadlineClient({ url, key }), desk, send, receiver.url));
    await store.database.$executeRaw`
      insert into signal (id, strategy, as_of, on_time, body, run_id)
      select id || n, strategy, as_of - n, false, body, run_id
      from signal, generate_series(1, ${size.signals / size.strategies}::int) n`;
    await store.database.$executeRaw`analyze`;
    const { paths } = (await (await fetch(`${url}/openapi.json`)).json()) as { paths: Record<string, object> };
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path]),
    );
    const medians = new Map<string, number>();
    for (const [method, path] of routes.sort(([a], [b]) => Number(a !== 'GET') - Number(b !== 'GET'))) {
      const times: number[] = [];
      while (times.length < REPEATS) {
        const request = (await cases.get(`${method} ${path}`)?.()) ?? { url: path, body: undefined };
        const startedAt = performance.now();
        await send(method, request.url, request.body);
        times.push(performance.now() - startedAt);
      }
      medians.set(`${method} ${path}`, median(times));
    }
    return medians;
  } finally {
    await Promise.all([pod.remove(), desk.remove(), store.close()]);
    receiver.stop();
    await servers.stop();
  }
}

const suite: Suite = async () => {
  const usual = await measure(USUAL);
  const { strategies, series, days, signals } = USUAL;
  const large = await measure({
    strategies: 10 * strategies,
    series: 10 * series,
    days: 10 * days,
    signals: 10 * signals,
  });
  const rows = [...usual].map(([route, time]) => [`\`${route}\``, time.toFixed(0), large.get(route)?.toFixed(0) ?? '']);
  return { title: 'Each route', head: ['Route', 'Usual, ms', 'Ten times, ms'], rows };
};
export default suite;
