import { startModules, type Service } from '@leadline/host';
import { IngestionModule } from './ingestion.module';
import { SchedulerModule } from './scheduler.module';

export { IngestionModule, SchedulerModule };

export const service: Service = {
  name: 'ingestion',
  start: (platform) => startModules(platform, [IngestionModule, SchedulerModule]),
};
