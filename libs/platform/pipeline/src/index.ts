export type { Chunk } from './cache';
export { featuresOf } from './chunk-features';
export { Numerics } from './numerics';
export { TASK_OUTCOMES } from './observed';
export { pinnedHistories, planOf } from './pinned';
export { Platform } from './platform';
export type { Task } from './stage-worker';
export type { TrainingEvent } from './training';
export { predictChunk } from './predict-chunk';
