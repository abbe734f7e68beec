export { ApiModule } from './api.module';
export { createHttpApp } from './http';
