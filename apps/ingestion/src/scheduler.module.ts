import { Module, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { SchedulerService } from './scheduler.service';

/** Apart from `IngestionModule`, so that a command that only runs the services for a moment fires no schedule. */
@Module({ providers: [SchedulerService] })
export class SchedulerModule implements OnApplicationBootstrap, OnModuleDestroy {
  private stop?: () => Promise<void>;

  constructor(private readonly scheduler: SchedulerService) {}

  onApplicationBootstrap(): void {
    this.stop = this.scheduler.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }
}
