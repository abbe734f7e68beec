import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { find, freePort, NOBODY, startPostgres, startRedis, type TestServer } from './servers';

export const OPENSSL = find('openssl');

export interface TlsServers {
  /** The file of the private CA that signed both servers' certificate. */
  ca: string;
  postgres: TestServer;
  redis: TestServer;
  stop(): Promise<void>;
}

/** The files of a private CA, and of a certificate for `localhost` that it signed. */
export function certificateForLocalhost(): Record<'folder' | 'ca' | 'cert' | 'key', string> & { remove: () => void } {
  const folder = mkdtempSync(join(tmpdir(), 'leadline-tls-'));
  const [ca, cert, key] = ['ca.crt', 'server.crt', 'server.key'].map((name) => join(folder, name));
  const issue = (name: string, ...flags: string[]): unknown => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const certificate = ['-x509', '-days', '2', '-subj', `/CN=${name}`, '-out', `${name}.crt`];
    return execFileSync(OPENSSL, ['req', ...key, ...certificate, ...flags], { cwd: folder, stdio: 'pipe' });
  };
  issue('ca');
  issue('server', '-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'subjectAltName=DNS:localhost');
  chmodSync(folder, 0o755);
  if (process.getuid?.() === 0) chownSync(key, NOBODY, NOBODY);
  return { folder, ca, cert, key, remove: () => rmSync(folder, { recursive: true }) };
}

/** PostgreSQL and Redis, at URLs that take nothing but TLS. Their certificate names only `localhost`. */
export async function startTlsServers(): Promise<TlsServers> {
  const { folder, ca, cert, key, remove } = certificateForLocalhost();
  const hba = join(folder, 'hba.conf');
  writeFileSync(hba, 'hostssl all all 127.0.0.1/32 trust\n');
  const port = String(await freePort());
  const [postgres, redis] = await Promise.all([
    startPostgres('--ssl=on', `--ssl_cert_file=${cert}`, `--ssl_key_file=${key}`, `--hba_file=${hba}`),
    startRedis('--tls-port', port, '--tls-cert-file', cert, '--tls-key-file', key, '--tls-auth-clients', 'no'),
  ]);
  return {
    ca,
    postgres: { ...postgres, url: `${postgres.url.replace('127.0.0.1', 'localhost')}?sslmode=verify-full` },
    redis: { ...redis, url: `rediss://localhost:${port}` },
    async stop() {
      await Promise.all([postgres.stop(), redis.stop()]);
      remove();
    },
  };
}
