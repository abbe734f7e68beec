import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LeadlineClient } from '@leadline/client';
import {
  freePort,
  kill,
  lacks,
  lacksClusterServers,
  printed,
  PYTHON,
  ROOT,
  startClusterServers,
  startReceiver,
  TestWorkspace,
} from '@leadline/testing';
import { Redis } from 'ioredis';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';

const STRATEGY = 'us-recession';
const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

describe.skipIf(lacksClusterServers())('delivery in a cluster', () => {
  let servers, receiver, workspace, url, operatorKey, readerKey, operator, reader;
  const hooks = {};
  const signals = {};
  const call = (path, key = readerKey, init = {}) =>
    fetch(url + path, { ...init, headers: { ...(key && { authorization: `Bearer ${key}` }), ...init.headers } });
  const at = (path) => receiver.received.filter((request) => request.path === path);
  const idsAt = (path) => at(path).map(({ headers }) => headers['webhook-id']);
  const finish = async (request) => {
    const { id } = await operator.startRun(request);
    await eventually(async () => expect((await operator.run(id)).status).not.toBe('running'));
    return operator.run(id);
  };
  const publish = async (asOf) => (await finish({ kind: 'live', strategy: STRATEGY, asOf })).result.signal;

  async function setUp() {
    [servers, receiver] = await Promise.all([startClusterServers(), startReceiver()]);
    workspace = await TestWorkspace.example({
      ...servers.env,
      LEADLINE_CLOCK: '1979-04-15',
      LEADLINE_THREADS: '1',
      LEADLINE_WEBHOOK_ALLOW: '127.0.0.1',
    });
    for (const name of ['blend', 'nowcast']) rmSync(join(workspace.folder, `strategies/us-recession-${name}.yaml`));
    workspace.write({ 'strategies/broken.yaml': 'decide: 3' });
    [{ key: operatorKey }, [, url, readerKey]] = await Promise.all([
      workspace.json('keys', 'create', '--role', 'operator'),
      printed(workspace.spawn(['serve', '--port', '0']), /(http:\S+)\/#key=(\S+)\n/),
    ]);
    [operator, reader] = [operatorKey, readerKey].map((key) => new LeadlineClient({ url, key }));
    const options = {
      all: { includeExpired: true },
      fresh: {},
      rotated: {},
      changes: { includeExpired: true, changesOnly: true },
      other: { strategies: ['gdp-nowcast'] },
      slack: { format: 'slack' },
      down: {},
      gone: {},
      moved: {},
    };
    receiver.answers.set('/down', 0).set('/gone', 410).set('/moved', 307);
    for (const [name, more] of Object.entries(options))
      hooks[name] = await operator.admin.addWebhook({ url: `${receiver.url}/${name}`, ...more });
    await finish({ kind: 'ingest', feed: 'macro' });
    signals.february = await publish('1979-02-28');
    signals.march = await publish('1979-03-31');
    signals.january = await publish('1979-01-31');
  }
  async function tearDown() {
    await workspace?.remove();
    receiver?.stop();
    await servers?.stop();
  }

  describe('with three signals standing', () => {
    beforeAll(setUp);
    afterAll(tearDown);

    it('refuses a missing, revoked or under-privileged key on every route', async () => {
      const { paths } = await (await call('/openapi.json', null)).json();
      const revoked = await operator.admin.createKey({ role: 'operator' });
      await operator.admin.revokeKey(revoked.id);
      const scoped = await operator.admin.createKey({ role: 'operator', strategies: ['gdp-nowcast'] });
      const routes = Object.entries(paths).flatMap(([path, methods]) =>
        Object.keys(methods).map((method) => [path, method]),
      );
      expect(routes.length).toBeGreaterThan(25);
      for (const [template, method] of routes.filter(([path]) => path !== '/healthz')) {
        const status = async (key) =>
          (await call(template.replace(/{\w+}/g, 'x'), key, { method: method.toUpperCase() })).status;
        const route = `${method} ${template}`;
        expect([await status(null), await status('ll_wrong'), await status(revoked.key)], route).toEqual([
          401, 401, 401,
        ]);
        const isAdministration = /keys|webhooks|audit-log|workspace|backup|prune/.test(template);
        if (method !== 'get' || isAdministration) expect(await status(readerKey), route).toBe(403);
        if (isAdministration) expect(await status(scoped.key), route).toBe(403);
      }
    });

    it('shows a scoped key nothing of other strategies', async () => {
      const { key } = await operator.admin.createKey({ role: 'operator', strategies: ['gdp-nowcast'] });
      const scoped = new LeadlineClient({ url, key });
      const { id, lineage } = signals.march;
      expect([(await scoped.signals()).signals, await scoped.latestSignals(), await scoped.runs()]).toEqual([
        [],
        [],
        [],
      ]);
      expect((await scoped.strategies()).map(({ name }) => name)).toEqual(['gdp-nowcast']);
      const attempts = await Promise.allSettled([
        scoped.signal(id),
        scoped.explanation(id),
        scoped.run(lineage.run),
        scoped.series('FREIGHTREC'),
        scoped.admin.retract(id, 'no'),
        scoped.admin.pause(STRATEGY, 'no'),
        scoped.backtest(STRATEGY),
        scoped.startRun({ kind: 'replay', signal: id }),
        scoped.stream({ strategy: STRATEGY }).next(),
      ]);
      expect(attempts.map(({ reason }) => reason?.status)).toEqual([404, 404, 404, 404, 404, 403, 403, 403, 403]);
    });

    it('serves the latest by decision date, pages, and each strategy’s state', async () => {
      const { january, february, march } = signals;
      expect(await reader.latestSignals()).toEqual([march]);
      const first = await reader.signals({ limit: 2 });
      expect(first.signals).toEqual([january, march]);
      expect(await reader.signals({ cursor: first.next })).toEqual({ signals: [february], next: null });
      const { today, clockSet, strategies } = await reader.board();
      expect([today, clockSet]).toEqual(['1979-04-15', true]);
      expect(strategies.find(({ name }) => name === 'broken')).toMatchObject({ name: 'broken', state: 'broken' });
      expect(strategies.find(({ name }) => name === STRATEGY)).toMatchObject({
        state: 'current',
        signal: march,
        previous: february,
      });
      const runs = await reader.runPage({ limit: (await reader.runs()).length - 1 });
      expect((await reader.runPage({ cursor: runs.next })).runs).toMatchObject([{ request: { kind: 'ingest' } }]);
      expect(await reader.feeds()).toContainEqual(expect.objectContaining({ name: 'macro', series: 12 }));
    });

    it('serves backtests, and explains a signal once', async () => {
      const { id, result } = await finish({ kind: 'backtest', strategy: STRATEGY });
      await finish({ kind: 'backtest', strategy: STRATEGY, from: '1978-06-01' });
      expect(await reader.backtest(STRATEGY)).toMatchObject({ ...result, run: id, outdated: false });
      const { next } = await reader.backtests({ limit: 1 });
      expect((await reader.backtests({ cursor: next })).backtests).toMatchObject([{ run: id, scores: result.scores }]);
      const explanation = await reader.explanation(signals.march.id);
      expect(explanation.previousAsOf).toBe('1979-02-28');
      expect(await reader.explanation(signals.march.id)).toEqual(explanation);
      expect((await reader.runs()).filter(({ request }) => request.kind === 'explain')).toHaveLength(1);
    });

    it('refuses bad requests, under a strict content policy', async () => {
      for (const path of [
        'signals?cursor=x',
        'signals?stratgy=x',
        'signals/%00',
        'stream?after=99999',
        'series?cursor=x',
      ])
        expect((await call(`/v1/${path}`)).status, path).toBe(400);
      const body = JSON.stringify({ role: 'x'.repeat(200_000) });
      const large = await call('/v1/keys', operatorKey, {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/json' },
      });
      expect(large.status).toBe(413);
      expect(large.headers.get('content-security-policy')).toContain("default-src 'none'");
    });

    it.skipIf(lacks(PYTHON))('runs the curl and pandas examples', async () => {
      const options = {
        cwd: workspace.folder,
        env: { ...process.env, LEADLINE_SERVER: url, LEADLINE_KEY: readerKey, no_proxy: '127.0.0.1' },
      };
      const run = async (program, file) =>
        (await promisify(execFile)(program, [join(ROOT, 'docs/examples', file)], options)).stdout;
      expect(JSON.parse(await run('sh', 'signals.sh'))).toEqual({ signals: [signals.march] });
      expect(workspace.read('signals.csv').trim().split('\r\n')).toHaveLength(4);
      expect((await run(PYTHON, 'signals.py')).match(/\w{20}/g)).toEqual([
        signals.january.id,
        signals.february.id,
        signals.march.id,
      ]);
    });

    it('signs and filters webhooks, and sends a repeated run nowhere', async () => {
      const { january, february, march } = signals;
      expect(await publish('1979-03-31')).toEqual(march);
      await eventually(() => expect(idsAt('/all')).toEqual([february.id, march.id, january.id]));
      expect([idsAt('/fresh'), idsAt('/other'), idsAt('/redirected')]).toEqual([[march.id], [], []]);
      expect([march.changed, march.state]).toEqual([false, february.state]);
      await eventually(() => expect(idsAt('/changes')).toEqual([february.id, january.id]));
      const [{ body, headers }] = at('/fresh');
      expect(new Webhook(hooks.fresh.secret).verify(body, headers)).toMatchObject({
        specversion: '1.0',
        id: march.id,
        type: 'leadline.signal.published',
        data: march,
      });
    });

    it('retries for a receiver that was down, stops at 410, and replays under both secrets', async () => {
      const { id } = signals.march;
      receiver.answers.delete('/down');
      receiver.answers.delete('/gone');
      await eventually(() => expect(idsAt('/down')).toEqual([id]));
      expect((await operator.admin.deliveries(hooks.moved.id)).deliveries[0].attempts[0].status).toBe(307);
      expect(idsAt('/gone')).toEqual([]);
      await operator.admin.enableWebhook(hooks.gone.id);
      const { secret } = await operator.admin.rotateSecret(hooks.rotated.id);
      await operator.admin.replayDeliveries(hooks.rotated.id, id);
      await eventually(() => expect([idsAt('/gone'), idsAt('/rotated')]).toEqual([[id], [id, id]]));
      const { body, headers } = at('/rotated')[1];
      for (const key of [secret, hooks.rotated.secret]) expect(new Webhook(key).verify(body, headers).id).toBe(id);
    });
  });

  describe('after a pause and a retraction', () => {
    beforeAll(setUp);
    afterAll(tearDown);

    it('has streamed them through a replica’s restart, and keeps them in a Redis stream that it refills', async () => {
      const port = await freePort();
      const startReplica = async () => {
        const child = workspace.spawn(['service', 'api', '--port', String(port)]);
        await printed(child, /"msg":"ready"/);
        return child;
      };
      const { id, key } = await operator.admin.createKey({ role: 'reader' });
      const replica = await startReplica();
      const heard = [];
      const ended = (async () => {
        for await (const { sequence, type } of new LeadlineClient({ url: `http://127.0.0.1:${port}`, key }).stream({
          after: 2,
        }))
          heard.push(`${sequence} ${type}`);
      })().catch((error) => error.status);
      await operator.admin.pause(STRATEGY, 'checking <!channel>');
      await eventually(() => expect(heard).toHaveLength(2));
      await kill(replica, 'SIGKILL');
      const restarted = startReplica();
      expect(await finish({ kind: 'live', strategy: STRATEGY, asOf: '1978-12-31' })).toMatchObject({
        status: 'waiting',
      });
      await operator.admin.retract(signals.march.id, '=bad data');
      await operator.admin.resume(STRATEGY);
      await restarted;
      await eventually(() => expect(heard).toEqual(['3 signal', '4 pause', '5 retraction', '6 resume']));
      await operator.admin.revokeKey(id);
      expect(await ended).toBe(401);

      expect((await publish('1979-03-31')).retraction.reason).toBe('=bad data');
      expect(await reader.latestSignals()).toEqual([]);
      expect((await reader.strategies()).find(({ name }) => name === STRATEGY).state).toBe('retracted');
      expect(await (await call('/v1/signals?format=csv')).text()).toContain(`"'=bad data"`);
      expect(JSON.parse(at('/slack')[1].body).text).toBe('us-recession is paused: checking &lt;!channel&gt;');
      const { entries } = await operator.admin.auditLog();
      expect(entries).toContainEqual(
        expect.objectContaining({ action: 'signal.retract', actor: expect.stringMatching(/^key /) }),
      );
      expect(JSON.stringify(entries)).not.toMatch(/whsec_|ll_/);

      const client = new Redis(servers.redis.url);
      const ids = async () => (await client.xrange('leadline:events', '-', '+')).map(([id]) => Number.parseInt(id));
      expect(await ids()).toEqual([1, 2, 3, 4, 5, 6]);
      await client.del('leadline:events');
      await eventually(async () => expect(await ids()).toEqual([1, 2, 3, 4, 5, 6]));
      client.disconnect();
    });
  });
});
