import { messageOf, Refusal } from '@leadline/domain';
import { Redis } from 'ioredis';

const TIMEOUT_MILLISECONDS = 5000;

/** Connects a client made with `lazyConnect`. Its rejection alone would not give the cause. */
export async function connectRedis(client: Redis): Promise<void> {
  let cause: unknown;
  client.on('error', (error) => (cause = error));
  await client.connect().catch((error: unknown) => {
    client.disconnect();
    const { host = '', port = '' } = client.options;
    throw new Refusal(`Cannot reach Redis at ${host}:${port} (LEADLINE_REDIS_URL): ${messageOf(cause ?? error)}`);
  });
}

/** The fields of `INFO`, which hosts allow where they forbid `CONFIG`. There are none if they forbid both. */
export async function redisInfo(url: string): Promise<Partial<Record<string, string>>> {
  const client = new Redis(url, { lazyConnect: true, commandTimeout: TIMEOUT_MILLISECONDS });
  await connectRedis(client);
  const info = await client.info().catch(() => '');
  client.disconnect();
  return Object.fromEntries([...info.matchAll(/^(\w+):(.*)$/gm)].map(([, name, value]) => [name, value]));
}
