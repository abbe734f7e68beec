export { ApiModule } from './api.module';
export { createHttpApp } from './http';
export { deskMetrics } from './desk-metrics';
