import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { LeadlineClient } from '@leadline/client';
import {
  blockWith,
  kill,
  lacks,
  OPENSSL,
  POSTGRES,
  REDIS,
  startReceiver,
  startTlsServers,
  TestWorkspace,
  type Receiver,
  type TlsServers,
} from '@leadline/testing';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { Kubernetes } from './kubernetes.fixture';
import { ALERTS, CHART, DASHBOARD, program, PROMTOOL } from './paths.fixture';
import { Pod } from './pod.fixture';

const WAIT = { timeout: 60_000, interval: 250 };
const SERVICES = ['api', 'ingestion', 'features', 'hmm-trainer', 'ann-trainer', 'publisher'];
const STRATEGY = `
decide: { every: quarter, from: 2022-01-01 }
features: { growth: logdiff(GDPC1), slow: growth <= expanding_mean(growth) }
regime: { inputs: [growth], states: [low, high] }
network: { target: { type: next, of: slow }, inputs: [growth], hidden: [3], epochs: 5 }
signal: { type: forecast }`;

const BASIC = {
  image: { repository: 'registry.example/leadline' },
  database: { secretName: 'stores', key: 'database' },
  redis: { secretName: 'stores', key: 'redis' },
  caBundle: { secretName: 'stores' },
};
const FULL = {
  ...BASIC,
  image: { ...BASIC.image, tag: 'next' },
  feedSecretName: 'feeds',
  env: { LEADLINE_CLOCK: '2022-07-15', LEADLINE_WEBHOOK_ALLOW: '127.0.0.1' },
  services: {
    ...Object.fromEntries(SERVICES.map((name) => [name, { threads: 1 }])),
    'ann-trainer-cuda': { enabled: true, image: { repository: 'registry.example/leadline-cuda' } },
  },
  keda: { enabled: true },
  ingress: { enabled: true, host: 'leadline.example', tlsSecretName: 'web' },
  monitoring: { enabled: true, labels: { release: 'prometheus' }, dashboard: { enabled: true } },
};

const shown = (text: string) => blockWith('docs/operations.md', text);
const componentOf = ({ metadata }) => metadata.labels['app.kubernetes.io/component'];
const byComponent = (objects) => Object.fromEntries(objects.map((object) => [componentOf(object), object]));

describe.skipIf([program('kube-apiserver'), POSTGRES, REDIS, OPENSSL].some(lacks))('the Helm chart', () => {
  let kubernetes: Kubernetes, servers: TlsServers, receiver: Receiver, client: LeadlineClient;
  let installed, upgraded;
  const pods: Record<string, Pod> = {};
  const leftovers: (Pod | TestWorkspace)[] = [];

  const helm = (verb: string, namespace: string, values: object, ...args: string[]) =>
    kubernetes.run('helm', [verb, 'leadline', CHART, '-n', namespace, ...args, '-f', '-'], values);
  const monitor = (name: string, path: string) => fetch(pods[name].url('monitor', path));
  const metrics = async (name: string) => (await monitor(name, '/metrics')).text();

  function keep<Thing extends Pod | TestWorkspace>(thing: Thing) {
    leftovers.push(thing);
    return thing;
  }

  /** The policy is enforced on pods, which no controller makes here. */
  function admit(namespace: string, workloads) {
    const items = workloads.map(({ metadata: { name }, spec: { template, volumeClaimTemplates = [] } }) => {
      const claims = volumeClaimTemplates.map(({ metadata }) => ({
        name: metadata.name,
        persistentVolumeClaim: { claimName: metadata.name },
      }));
      const spec = { ...template.spec, volumes: [...template.spec.volumes, ...claims] };
      return { apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec };
    });
    return kubernetes.create(items, '-n', namespace, '--dry-run=server');
  }

  /** Runs the hook that Helm is waiting for, and gives what it printed. */
  async function runMigrations() {
    const job = await vi.waitUntil(async () => (await kubernetes.list('desk', 'jobs'))[0], WAIT);
    await admit('desk', [job]);
    const secrets = await kubernetes.list('desk', 'secrets');
    const pod = keep(new Pod(job.spec.template.spec, secrets));
    expect((await pod.exited)[0], pod.log).toBe(0);
    const now = new Date().toISOString();
    const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
    const patch = JSON.stringify({ status: { startTime: now, completionTime: now, succeeded: 1, conditions } });
    const target = ['job', job.metadata.name, '-n', 'desk', '--subresource=status'];
    await kubernetes.run('kubectl', ['patch', ...target, '--type=merge', '-p', patch]);
    return pod.log;
  }

  async function start(...names: string[]) {
    const deployments = byComponent(await kubernetes.list('desk', 'deployments'));
    const secrets = await kubernetes.list('desk', 'secrets');
    for (const name of names) pods[name] = keep(new Pod(deployments[name].spec.template.spec, secrets));
    for (const name of names) {
      await vi.waitFor(() => pods[name].probe('startup'), WAIT);
      await vi.waitFor(async () => expect(await pods[name].probe('readiness')).toBe(200), WAIT);
    }
  }

  /** Runs the migrations that a Helm command waits for, and says what the release then holds. */
  async function release(command: Promise<unknown>) {
    const [log] = await Promise.all([runMigrations(), command]);
    const secrets = await kubernetes.list('desk', 'secrets');
    return {
      log,
      components: Object.keys(byComponent(await kubernetes.list('desk', 'deployments'))).sort(),
      secretKey: secrets.find(({ metadata }) => metadata.name === 'leadline-secret-key').data.key,
    };
  }

  beforeAll(async () => {
    kubernetes = new Kubernetes();
    [servers, receiver] = await Promise.all([startTlsServers(), startReceiver(), kubernetes.start()]);
    const { postgres, redis, ca } = servers;
    const files = {
      database: `${postgres.url}\n`,
      redis: `${redis.url}\n`,
      'ca.crt': readFileSync(ca, 'utf8'),
      'desk.yaml': shown('# desk.yaml'),
    };
    // No pod becomes ready here, so there is nothing to wait for.
    installed = await release(kubernetes.shell(shown('-f desk.yaml').replace(' --wait', ''), files));
    upgraded = await release(helm('upgrade', 'desk', FULL));
  });
  afterAll(async () => {
    await Promise.all(leftovers.map((thing) => thing.remove()));
    await Promise.all([kubernetes.stop(), servers?.stop(), receiver?.stop()]);
  });

  it.each([
    [{ replicas: 2 }, "additional properties 'replicas'"],
    [{ services: { api: { replicas: 0 } } }, '/services/api/replicas'],
    [{ env: { LEADLINE_DATABASE_URL: 'postgresql://u:p@db' } }, 'LEADLINE_DATABASE_URL'],
    [{ redis: { secretName: '' } }, 'Set redis.secretName'],
    [{ services: { 'ann-trainer-cuda': { enabled: true } } }, 'the CUDA image'],
    [{ evaluation: { enabled: true } }, 'brings its own servers'],
  ])('refuses %j', async (values, cause) => {
    await expect(helm('template', 'desk', { ...BASIC, ...values })).rejects.toThrow(cause);
  });

  it('deploys the six services, and no GPU pool, by default', async () => {
    const objects = parseAllDocuments(await helm('template', 'desk', BASIC)).map((document) => document.toJS());
    const deployments = objects.filter((object) => object?.kind === 'Deployment');
    expect(Object.keys(byComponent(deployments)).sort()).toEqual(SERVICES.toSorted());
  });

  it('installs as the manual shows, and upgrades, migrating first each time', () => {
    expect(installed.log).toMatch(/Applied \d+_initial/);
    expect(installed.components).toEqual([...SERVICES, 'ann-trainer-cuda'].sort());
    expect([atob(installed.secretKey).length, upgraded.secretKey]).toEqual([48, installed.secretKey]);
    expect(upgraded.log).toBe('Up to date.\n');
  });

  it('has only pods that the restricted policy admits', async () => {
    const deployments = await kubernetes.list('desk', 'deployments');
    expect((await admit('desk', deployments)).match(/created/g)).toHaveLength(7);
    const { spec } = byComponent(deployments)['ann-trainer-cuda'].spec.template;
    expect(spec.containers[0]).toMatchObject({
      image: 'registry.example/leadline-cuda:next',
      resources: { limits: { 'nvidia.com/gpu': '1' } },
    });
    // A pool with no nodes has none of the labels that NVIDIA's operator sets, so the pod must not ask for one.
    expect(spec.nodeSelector ?? {}).toEqual({});
    delete spec.securityContext;
    await expect(admit('desk', deployments)).rejects.toThrow('violates PodSecurity');
  });

  it('brings its own servers for evaluation, and keeps their password through an upgrade', async () => {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await kubernetes.create([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'trial', labels } }]);
    const deploy = async (verb: string) => {
      await kubernetes.shell(shown('values-evaluation').replace('install', `${verb} -n trial --no-hooks`));
      return (await kubernetes.list('trial', 'secret')).find(({ type }) => type === 'Opaque').data;
    };
    const data = await deploy('install');
    expect(atob(data.database)).toMatch(/^postgresql:\/\/leadline:\w{32}@leadline-postgres/);
    expect(await deploy('upgrade')).toEqual(data);
    const workloads = await kubernetes.list('trial', 'deployments,statefulsets');
    expect((await admit('trial', workloads)).match(/created/g)).toHaveLength(8);
  });

  it.skipIf(lacks(PROMTOOL))(
    'runs from the rendered commands and variables: a signal, logs, metrics, and an outage',
    async () => {
      await expectSignal();
      await expectLogs();
      await expectMetrics();
      await expectSurvival();
    },
  );

  /** The trainer starts late, so that KEDA is told of a queue with no worker. */
  async function expectSignal() {
    await start(...SERVICES.filter((name) => name !== 'ann-trainer'));
    const { key } = await keep(new TestWorkspace(pods.api.env)).json('keys', 'create', '--role', 'operator');
    const url = pods.api.url('http');
    const workspace = keep(await TestWorkspace.example({ LEADLINE_SERVER: url, LEADLINE_KEY: key }));
    await workspace.write({ 'strategies/small.yaml': STRATEGY }).json('apply');
    client = new LeadlineClient({ url, key });
    receiver.answers.set('/down', 500);
    await client.admin.addWebhook({ url: `${receiver.url}/down` });
    const running = workspace.json('run', 'small');

    const scalers = byComponent(await kubernetes.list('desk', 'scaledobjects'));
    const depth = async (name: string) => {
      const { url: address, valueLocation } = scalers[name].spec.triggers[0].metadata;
      return (await (await fetch(address.replace('leadline-api.desk.svc', pods.api.address))).json())[valueLocation];
    };
    await vi.waitUntil(() => depth('ann-trainer'), WAIT);
    expect([await depth('ann-trainer-cuda'), scalers['ann-trainer-cuda'].spec.minReplicaCount]).toEqual([0, 0]);
    expect((await client.health.queues()).tasks).toContainEqual(
      expect.objectContaining({ strategy: 'small', stage: 'ann-trainer', worker: null }),
    );
    expect((await client.health.checks()).filter(({ status }) => status === 'failed')).toMatchObject([
      { name: 'ann-trainer' },
    ]);
    await start('ann-trainer');

    const { signals } = await running;
    expect(signals).toMatchObject([{ strategy: 'small', asOf: '2022-06-30', type: 'forecast' }]);
    expect(await client.latestSignals('small')).toMatchObject([{ id: signals[0].id }]);
    expect([await depth('ann-trainer'), (await workspace.json('doctor')).ok]).toEqual([0, true]);
  }

  /** Every service logs JSON with its run's id. Ingestion's run is the load before the signal's. */
  async function expectLogs() {
    const [load] = (await client.runPage({ kind: 'ingest' })).runs;
    const [{ lineage }] = await client.latestSignals('small');
    for (const service of SERVICES) {
      const lines = pods[service].log.trim().split('\n');
      expect(lines.map((line) => JSON.parse(line))).toContainEqual(
        expect.objectContaining({ service, runId: service === 'ingestion' ? load.id : lineage.run }),
      );
    }
  }

  /** Every metric that the alerts and the dashboard read is served. */
  async function expectMetrics() {
    await vi.waitFor(async () => expect(await metrics('api')).toMatch(/deliveries{.*"retrying"} 1/), WAIT);
    const [api, trainer] = await Promise.all(['api', 'hmm-trainer'].map(metrics));
    expect(api).toContain('leadline_strategy_state{strategy="small",state="current"} 1');
    expect(api).toMatch(/leadline_signal_age_seconds{strategy="small"} \d{1,2}\b/);
    expect(trainer).toMatch(/leadline_task_duration_seconds_count{stage="hmm-trainer",kind="live"} [1-9]/);
    const wanted = [ALERTS, DASHBOARD].flatMap((file) => readFileSync(file, 'utf8').match(/leadline_\w+/g));
    expect(wanted.filter((name) => !new RegExp(`^(# TYPE )?${name}\\b`, 'm').test(api + trainer))).toEqual([]);
    const ours = (api.match(/^(# \w+ )?leadline_.*\n/gm) ?? []).join('');
    execFileSync(PROMTOOL, ['check', 'metrics'], { input: ours });
  }

  /** The pods stay alive without their servers, and the API stays ready without Redis. */
  async function expectSurvival() {
    const probes = (kind) => Promise.all(['api', 'features'].map((name) => pods[name].probe(kind)));
    await kill(pods.publisher.child);
    expect(pods.publisher.child.exitCode).toBe(0);
    await servers.redis.stop();
    expect(await probes('readiness')).toEqual([200, 503]);
    await servers.postgres.stop();
    expect([await probes('readiness'), await probes('liveness')]).toEqual([
      [503, 503],
      [200, 200],
    ]);
    expect(await metrics('api')).toContain('leadline_dependency_up{dependency="database"} 0');
    // A count of zero would scale the trainers down.
    expect((await monitor('api', '/queues')).status).toBe(503);
  }
});
