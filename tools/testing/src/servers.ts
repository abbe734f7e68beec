import { execFileSync, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { environmentPath } from './environments';

export interface TestServer {
  url: string;
  /** Kills the server with the signal, then starts it again on the same data and port. */
  restart(signal?: NodeJS.Signals): Promise<void>;
  stop(): Promise<void>;
}

export const NOBODY = 65534;

export function find(program: string): string {
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/lib/postgresql/*/bin',
    environmentPath('servers', 'bin'),
  ];
  const found = folders.flatMap((folder) => globSync(join(folder, program), { absolute: true }));
  return found.at(0) ?? environmentPath('servers', 'bin', program);
}

export const POSTGRES = find('postgres');
export const REDIS = find('redis-server');

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Resolves with the first match of the pattern in what the process prints; rejects if it exits first. */
export function printed(child: ChildProcess, pattern: RegExp): Promise<RegExpExecArray> {
  let output = '';
  let match: RegExpExecArray | null = null;
  return new Promise((resolve, reject) => {
    const read = (chunk: Buffer): void => {
      match ??= pattern.exec((output += chunk.toString()));
      if (match) resolve(match);
    };
    child.stdout?.on('data', read);
    child.stderr?.on('data', read);
    child.once('error', reject).once('exit', () => reject(new Error(`${child.spawnfile} exited:\n${output}`)));
  });
}

export async function kill(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

async function serve(url: string, folder: string, ready: RegExp, launch: () => ChildProcess): Promise<TestServer> {
  let child = launch();
  await printed(child, ready);
  return {
    url,
    async restart(signal = 'SIGINT') {
      await kill(child, signal);
      child = launch();
      await printed(child, ready);
    },
    async stop() {
      await kill(child, 'SIGINT');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** A throw-away PostgreSQL on a free loopback port. */
export async function startPostgres(...settings: string[]): Promise<TestServer> {
  const folder = mkdtempSync(join(tmpdir(), 'leadline-postgres-'));
  const options: SpawnOptions = { cwd: folder };
  // PostgreSQL refuses to run as root.
  if (process.getuid?.() === 0) {
    chownSync(folder, NOBODY, NOBODY);
    Object.assign(options, { uid: NOBODY, gid: NOBODY });
  }
  const init = ['-D', folder, '--username=leadline', '--auth=trust', '--no-sync', '--encoding=UTF8', '--locale=C'];
  execFileSync(join(POSTGRES, '..', 'initdb'), init, options);
  const port = await freePort();
  const flags = ['-D', folder, '-p', String(port), '-h', '127.0.0.1', '-k', '', '-F', '-N', '300', ...settings];
  const url = `postgresql://leadline@127.0.0.1:${port}/postgres`;
  return serve(url, folder, /ready to accept connections/, () => spawn(POSTGRES, flags, options));
}

/** A throw-away Redis on a free loopback port. */
export async function startRedis(...settings: string[]): Promise<TestServer> {
  const folder = mkdtempSync(join(tmpdir(), 'leadline-redis-'));
  const port = await freePort();
  const flags = ['--port', String(port), '--bind', '127.0.0.1', '--dir', folder, '--appendonly', 'yes', ...settings];
  return serve(`redis://127.0.0.1:${port}`, folder, /Ready to accept connections/, () => spawn(REDIS, flags));
}
