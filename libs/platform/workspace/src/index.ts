export { ARCHIVE_LIMITS, packWorkspace, unpackWorkspace } from './archive';
export { noticeCopy } from './copies';
export { StoreLock, type Holder } from './lock';
export { ScratchFolder } from './scratch-folder';
export { Workspace, WorkspaceSource } from './workspace';
export { nextFetchAfter } from './feed-schedule';
export { schemaComment, writeSchemas } from './editor-schemas';
export { saveFeed } from './save-feed';
