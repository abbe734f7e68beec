export { StoreLock, type Holder } from './lock';
export { Workspace } from './workspace';
