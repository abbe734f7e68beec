import { errorMessage } from '@leadline/domain';
import { Logger, Settings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { createRedis } from '@leadline/queue';
import { Injectable, type OnApplicationBootstrap, type BeforeApplicationShutdown } from '@nestjs/common';
import type { Redis } from 'ioredis';

const STREAM = 'leadline:events';
const LENGTH = 10_000;

/**
 * In a cluster, copies the outbox to a capped Redis stream. An entry's id is its event's sequence, so Redis itself
 * refuses a second copy, and a stream that is lost is filled again.
 */
@Injectable()
export class RedisStreamService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private stop?: () => Promise<void>;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const { settings, store, logger } = this;
    if (!settings.cluster) return;
    const redis = createRedis(settings.cluster.redisUrl, { maxRetriesPerRequest: 0, commandTimeout: 5000 });
    // Each failed command is logged below.
    redis.on('error', () => undefined);
    const stopWatching = store.changes.watch(
      ['events'],
      () => this.copy(redis),
      (error) => logger.warn({ err: error }, 'could not add to the Redis stream'),
    );
    this.stop = () => stopWatching().then(() => redis.disconnect());
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.stop?.();
  }

  private async copy(redis: Redis): Promise<void> {
    const { events } = this.store;
    const { formatCloudEvent } = await import('./message');
    const head = await events.head();
    const newest = (await redis.xrevrange(STREAM, '+', '-', 'COUNT', 1)).at(0);
    const copied = Math.max(newest ? Number.parseInt(newest[0], 10) : 0, head - LENGTH);
    if (copied >= head) return;
    for (const event of await events.after(copied, LENGTH)) {
      const fields = ['type', event.type, 'strategy', event.data.strategy, 'event', formatCloudEvent(event)];
      await redis.xadd(STREAM, 'MAXLEN', LENGTH, `${event.sequence}-0`, ...fields).catch((error: unknown) => {
        if (!errorMessage(error).includes('equal or smaller')) throw error;
      });
    }
  }
}
