export { checkCluster, checkWebhookKeys } from './cluster-checks';
export { accountCaller, keyCaller, narrowScope, type Connections } from './context';
export { OPERATIONS, type Route } from './contract';
export type { Operation } from './contract/operation';
export { restoreBackup } from './handlers/upkeep';
export { parseRequest } from './parse-request';
export { perform } from './perform';
export { Forbidden, InvalidRequest, RunFailed, UnreadableUpload } from './refusals';
export { viewStrategies } from './strategy-state';
