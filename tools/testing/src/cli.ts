import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { ROOT } from './environments';
import { kill, printed } from './servers';

const CLI = join(ROOT, 'dist/leadline.js');

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A temporary workspace, used through the built `leadline` command as a user would. */
export class TestWorkspace {
  readonly folder = mkdtempSync(join(tmpdir(), 'leadline-'));
  private readonly children: ChildProcess[] = [];

  constructor(readonly env: Record<string, string> = {}) {}

  static async example(env?: Record<string, string>): Promise<TestWorkspace> {
    const workspace = new TestWorkspace(env);
    await workspace.json('init', workspace.folder);
    return workspace;
  }

  write(files: Record<string, string | Uint8Array>): this {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), content);
    }
    return this;
  }

  read(path: string): string {
    return readFileSync(join(this.folder, path), 'utf8');
  }

  edit(path: string, from: string | RegExp, to: string): this {
    const edited = this.read(path).replace(from, to);
    if (edited === this.read(path)) throw new Error(`${path} has no ${String(from)}`);
    return this.write({ [path]: edited });
  }

  /** Copies a folder's files into one of the workspace's. */
  copy(from: string, to: string): this {
    return this.write(
      Object.fromEntries(readdirSync(from).map((name) => [join(to, name), readFileSync(join(from, name))])),
    );
  }

  spawn(args: string[], env: Record<string, string> = {}): ChildProcess {
    const child = spawn(process.execPath, [CLI, ...args], this.optionsWith(env));
    this.children.push(child);
    return child;
  }

  async run(...args: string[]): Promise<Finished> {
    const child = this.spawn(args);
    const [stdout, stderr] = await Promise.all([
      text(child.stdout as NodeJS.ReadableStream),
      text(child.stderr as NodeJS.ReadableStream),
      once(child, 'close'),
    ]);
    return { status: child.exitCode, stdout, stderr };
  }

  /** Runs with `--json`, and throws unless the command succeeds. */
  async json(...args: string[]): Promise<unknown> {
    const { status, stdout, stderr } = await this.run(...args, '--json');
    if (status !== 0) throw new Error(`leadline ${args.join(' ')} exited with ${String(status)}:\n${stderr}`);
    return JSON.parse(stdout);
  }

  /** Runs lines as typed at a shell that knows `leadline`, and throws at the first that fails. */
  async shell(...lines: string[]): Promise<string> {
    const script = ['set -ex', `leadline() { "${process.execPath}" "${CLI}" "$@"; }`, ...lines].join('\n');
    return (await promisify(execFile)('bash', ['-c', script], { ...this.optionsWith(), maxBuffer: 2 ** 26 })).stdout;
  }

  /** Starts `leadline serve` on a free port. The key is the reader's in the link that it prints. */
  async serve(env?: Record<string, string>): Promise<{ url: string; key: string; child: ChildProcess }> {
    const child = this.spawn(['serve', '--port', '0'], env);
    const [, url, key] = await printed(child, /(http:\S+)\/#key=(\S+)\n/);
    return { url, key, child };
  }

  /** Starts one service of a cluster. */
  async service(name: string, env?: Record<string, string>): Promise<ChildProcess> {
    const child = this.spawn(['service', name, '--port', '0'], env);
    await printed(child, /"msg":"ready"/);
    return child;
  }

  async remove(): Promise<void> {
    await Promise.all(this.children.map((child) => kill(child, 'SIGKILL')));
    rmSync(this.folder, { recursive: true, force: true });
  }

  private optionsWith(env: Record<string, string> = {}): { cwd: string; env: NodeJS.ProcessEnv } {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('LEADLINE_'));
    return { cwd: this.folder, env: { ...Object.fromEntries(inherited), ...this.env, ...env } };
  }
}
