import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, kill, printed, ROOT } from '@leadline/testing';
import { vi } from 'vitest';
import { program } from './paths.fixture';

const flags = (values: object) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** Stands in for an operator's own definition, and takes any spec. */
const customResource = (group: string, version: string, kind: string) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: version,
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
});

/** A real API server on loopback. It has no nodes and no controllers, so no pod runs. */
export class Kubernetes {
  private readonly folder = mkdtempSync(join(tmpdir(), 'leadline-kubernetes-'));
  private readonly children: ChildProcess[] = [];

  async start() {
    await this.startApiServer(await this.startEtcd());
    await vi.waitFor(() => this.run('kubectl', ['get', '--raw', '/readyz']), { timeout: 100_000, interval: 500 });
    await this.create([
      customResource('keda.sh', 'v1alpha1', 'ScaledObject'),
      customResource('monitoring.coreos.com', 'v1', 'ServiceMonitor'),
      customResource('monitoring.coreos.com', 'v1', 'PrometheusRule'),
    ]);
  }

  async run(name: 'helm' | 'kubectl', args: string[], input?: object) {
    return this.execute(program(name), args, input);
  }

  /** Runs lines as typed at the repository's root, beside these files. */
  shell(script: string, files: Record<string, string> = {}) {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.folder, name), text);
    const setUp = [`PATH=${dirname(program('helm'))}:$PATH`, `ln -sfn ${join(ROOT, 'infra')} infra`];
    return this.execute('bash', ['-exc', [...setUp, script].join('\n')]);
  }

  create(items: object[], ...args: string[]) {
    return this.run('kubectl', ['create', '-f', '-', ...args], { apiVersion: 'v1', kind: 'List', items });
  }

  async list(namespace: string, kinds: string) {
    return JSON.parse(await this.run('kubectl', ['get', kinds, '-n', namespace, '-o', 'json'])).items;
  }

  async stop() {
    await Promise.all(this.children.map((child) => kill(child, 'SIGKILL')));
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async execute(file: string, args: string[], input?: object) {
    const env = { HOME: this.folder, KUBECONFIG: join(this.folder, 'config'), PATH: process.env.PATH };
    const running = promisify(execFile)(file, args, { env, cwd: this.folder });
    this.children.push(running.child);
    running.child.stdin!.end(input && JSON.stringify(input));
    return (await running).stdout;
  }

  private async startEtcd() {
    const [clients, peers] = (await Promise.all([freePort(), freePort()])).map((port) => `http://127.0.0.1:${port}`);
    const settings = {
      'data-dir': 'etcd',
      'listen-client-urls': clients,
      'advertise-client-urls': clients,
      'listen-peer-urls': peers,
      'initial-advertise-peer-urls': peers,
      'initial-cluster': `default=${peers}`,
    };
    await this.launch('etcd', settings, /ready to serve client requests/);
    return clients;
  }

  private async startApiServer(etcd: string) {
    const [port, token] = [await freePort(), randomUUID()];
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': 'apiserver.crt' };
    const files = {
      'signing.key': privateKey.export({ type: 'sec1', format: 'pem' }),
      tokens: `${token},admin,admin,system:masters\n`,
      config: JSON.stringify({
        'current-context': 'test',
        contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
        clusters: [{ name: 'test', cluster }],
        users: [{ name: 'admin', user: { token } }],
      }),
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.folder, name), text, { mode: 0o600 });
    const settings = {
      'etcd-servers': etcd,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'secure-port': port,
      'cert-dir': '.',
      'token-auth-file': 'tokens',
      'authorization-mode': 'RBAC',
      'service-account-key-file': 'signing.key',
      'service-account-signing-key-file': 'signing.key',
      'service-account-issuer': 'leadline-test',
      'service-cluster-ip-range': '10.0.0.0/24',
      'disable-admission-plugins': 'ServiceAccount',
    };
    await this.launch('kube-apiserver', settings, /Serving securely/);
  }

  private launch(name: string, settings: object, ready: RegExp) {
    this.children.push(spawn(program(name), flags(settings), { cwd: this.folder }));
    return printed(this.children.at(-1)!, ready);
  }
}
