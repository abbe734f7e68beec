export type { Desk, StrategyBoard, StrategyView } from './desk';
export { StoreDesk } from './store-desk';
export { checkCluster } from './store-health';
