export { runMain } from './main';
export { answers } from './process-metrics';
export { OK, startMonitor, UNAVAILABLE, type Address, type MonitorRoutes } from './monitor';
export { nestLogger, rootModule, startModules } from './root.module';
export { runService, type Service, type ServiceOptions } from './service';
export { stageProviders } from './stage-providers';
