import { Refusal } from '@leadline/domain';

const WAIVER = 'or set LEADLINE_ALLOW_PLAINTEXT=true on a network that you trust';

/** Loopback, or a Unix socket. `pg` prefers the `host` parameter to the URL's own. */
export function isOnThisMachine(url: string): boolean {
  const { protocol, hostname, searchParams } = new URL(url);
  const host = (protocol.startsWith('postgres') && searchParams.getAll('host').at(-1)) || hostname;
  return /^(localhost|127(\.\d+){3}|\[?::1\]?|(\/|%2F).*)$/i.test(host);
}

/** Judged before connecting, because the password goes first. */
export function requireTls(databaseUrl: string, redisUrl: string, env: NodeJS.ProcessEnv): void {
  if (env.NODE_TLS_REJECT_UNAUTHORIZED === '0')
    throw new Refusal(
      'NODE_TLS_REJECT_UNAUTHORIZED=0 trusts any server. Unset it, and name a private CA in NODE_EXTRA_CA_CERTS',
    );
  if (!isOnThisMachine(databaseUrl) && new URL(databaseUrl).searchParams.getAll('sslmode').at(-1) !== 'verify-full')
    throw new Refusal(
      `LEADLINE_DATABASE_URL reaches another machine without verified TLS. Give it sslmode=verify-full, ${WAIVER}`,
    );
  if (!isOnThisMachine(redisUrl) && !redisUrl.startsWith('rediss://'))
    throw new Refusal(`LEADLINE_REDIS_URL reaches another machine without TLS. Use rediss://, ${WAIVER}`);
}
