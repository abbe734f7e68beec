export type { Cache, Chunk } from './cache';
export { Numerics } from './numerics';
export { pinnedHistories, planOf } from './pinned';
export { Platform } from './platform';
export type { Task } from './stage-worker';
export { StoreDesk } from './store-desk';
export type { TrainingEvent } from './training';
export { predictChunk } from './predict-chunk';
