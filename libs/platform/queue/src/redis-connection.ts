import { isIP } from 'node:net';
import { errorMessage, Refusal } from '@leadline/domain';
import { Redis, type RedisOptions } from 'ioredis';

const TIMEOUT_MILLISECONDS = 5000;

/** Longer than a worker's wait for a job, which is 10 seconds at most. */
const SILENCE_MILLISECONDS = 20_000;

/** A client that follows a failover, and drops a connection that has gone dead. */
export function createRedis(url: string, options: RedisOptions): Redis {
  const { protocol, hostname } = new URL(url);
  const isName = !isIP(hostname.replace(/^\[|\]$/g, ''));
  return new Redis(url, {
    // Hosted servers share an address, and are told apart by the name in the handshake.
    ...(protocol === 'rediss:' && { tls: isName ? { servername: hostname } : {} }),
    // A demoted primary keeps its clients. Connecting again looks the name up, and so finds the new one.
    reconnectOnError: ({ message }) => /\b(?:READONLY|UNBLOCKED|MASTERDOWN)\b/.test(message),
    socketTimeout: SILENCE_MILLISECONDS,
    keepAlive: TIMEOUT_MILLISECONDS,
    ...options,
  });
}

/** Connects a client made with `lazyConnect`. Its rejection alone would not give the cause. */
export async function connectRedis(client: Redis): Promise<void> {
  let cause: unknown;
  client.on('error', (error) => (cause = error));
  await client.connect().catch((error: unknown) => {
    client.disconnect();
    const { host = '', port = '' } = client.options;
    throw new Refusal(`Cannot reach Redis at ${host}:${port} (LEADLINE_REDIS_URL): ${errorMessage(cause ?? error)}`);
  });
}

/** The fields of `INFO`, which hosts allow where they forbid `CONFIG`. There are none if they forbid both. */
export async function redisInfo(url: string): Promise<Partial<Record<string, string>>> {
  const client = createRedis(url, { lazyConnect: true, commandTimeout: TIMEOUT_MILLISECONDS });
  await connectRedis(client);
  const info = await client.info().catch(() => '');
  client.disconnect();
  return Object.fromEntries([...info.matchAll(/^(\w+):(.*)$/gm)].map(([, name, value]) => [name, value]));
}
