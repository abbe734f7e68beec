export { StoreLock, type Holder } from './lock';
export { Workspace } from './workspace';
export { nextFetchAfter } from './feed-schedule';
