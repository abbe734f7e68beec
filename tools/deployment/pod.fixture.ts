import { spawn, type ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { kill, ROOT } from '@leadline/testing';

/**
 * Does a kubelet's work for one pod, with a plain process. Its command and variables are those of the spec, but for two
 * things: a loopback address of its own stands for its network, and its mounts are under a temporary folder.
 */
export class Pod {
  readonly address = `127.${randomInt(1, 255)}.${randomInt(255)}.${randomInt(1, 255)}`;
  readonly container;
  readonly child: ChildProcess;
  readonly exited: Promise<unknown[]>;
  log = '';
  private readonly root = mkdtempSync(join(tmpdir(), 'leadline-pod-'));

  constructor(
    private readonly spec,
    private readonly secrets,
  ) {
    [this.container] = spec.containers;
    symlinkSync(join(ROOT, 'dist/leadline.js'), join(this.root, 'leadline'));
    for (const mount of this.container.volumeMounts) this.mount(mount);
    const [command, ...args] = [...this.container.command, ...this.container.args].map((word) =>
      word === '0.0.0.0' ? this.address : word,
    );
    this.child = spawn(command, args, { cwd: this.root, env: this.env });
    for (const stream of [this.child.stdout!, this.child.stderr!]) stream.on('data', (chunk) => (this.log += chunk));
    this.exited = once(this.child, 'close');
  }

  get env(): Record<string, string> {
    const isMounted = (path) => this.container.volumeMounts.some(({ mountPath }) => path.startsWith(`${mountPath}/`));
    const variables = this.container.env.map(({ name, value, valueFrom }) => {
      if (valueFrom) return [name, this.secret(valueFrom.secretKeyRef.name, valueFrom.secretKeyRef.key)];
      return [name, isMounted(value) ? join(this.root, value) : value];
    });
    return {
      PATH: [this.root, dirname(process.execPath)].join(delimiter),
      TMPDIR: join(this.root, 'tmp'),
      ...Object.fromEntries(variables),
    };
  }

  url(port: string, path = '') {
    return `http://${this.address}:${this.container.ports.find(({ name }) => name === port).containerPort}${path}`;
  }

  async probe(kind: 'startup' | 'liveness' | 'readiness') {
    const { port, path } = this.container[`${kind}Probe`].httpGet;
    const response = await fetch(this.url(port, path)).catch((cause) => {
      throw new Error(`No answer to the ${kind} probe:\n${this.log}`, { cause });
    });
    return response.status;
  }

  async remove() {
    await kill(this.child, 'SIGKILL');
    rmSync(this.root, { recursive: true, force: true });
  }

  private mount({ name, mountPath }) {
    const { secret } = this.spec.volumes.find((volume) => volume.name === name);
    mkdirSync(join(this.root, mountPath), { recursive: true });
    for (const { key, path } of secret?.items ?? [])
      writeFileSync(join(this.root, mountPath, path), this.secret(secret.secretName, key));
  }

  private secret(name: string, key: string) {
    return Buffer.from(this.secrets.find(({ metadata }) => metadata.name === name).data[key], 'base64').toString();
  }
}
