import { lacks } from './requirements';
import { POSTGRES, REDIS, startPostgres, startRedis, type TestServer } from './servers';

export interface ClusterServers {
  postgres: TestServer;
  redis: TestServer;
  /** The variables that put a command in cluster mode on them. */
  env: Record<string, string>;
  stop(): Promise<void>;
}

export const lacksClusterServers = (): boolean => lacks(POSTGRES) || lacks(REDIS);

export async function startClusterServers(): Promise<ClusterServers> {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  return {
    postgres,
    redis,
    env: { LEADLINE_DATABASE_URL: postgres.url, LEADLINE_REDIS_URL: redis.url },
    async stop() {
      await Promise.all([postgres.stop(), redis.stop()]);
    },
  };
}
