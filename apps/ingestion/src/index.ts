export { IngestionModule } from './ingestion.module';
export { SchedulerModule } from './scheduler.module';
