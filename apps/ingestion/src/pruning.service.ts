import { Platform } from '@leadline/pipeline';
import { repeat } from '@leadline/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const HOUR = 3_600_000;

@Injectable()
export class PruningService implements OnApplicationBootstrap, OnModuleDestroy {
  private stop?: () => Promise<void>;

  constructor(private readonly platform: Platform) {}

  onApplicationBootstrap(): void {
    const { store, settings, logger } = this.platform;
    this.stop = repeat(
      HOUR,
      async () => logger.info(await store.prune(settings.keepDays), 'pruned'),
      (error) => logger.warn({ err: error }, 'could not prune'),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }
}
