import { Logger, repeat, Settings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const HOUR = 3_600_000;

@Injectable()
export class PruningService implements OnApplicationBootstrap, OnModuleDestroy {
  private stop?: () => Promise<void>;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const { store, settings, logger } = this;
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
