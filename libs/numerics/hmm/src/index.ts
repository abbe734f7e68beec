export { expectedDurations, forecast } from './chain';
export { compareStateCounts, type Candidate } from './comparison';
export { fitHmm } from './fit';
export { filter, smooth, viterbi } from './inference';
export { describeStates, type StateDescription } from './model';
export { firstRows } from './observations';
export { sequentialTest, type SequentialTest } from './selection';
export type { FactorOptions, Filtered, FitOptions, HmmFit, HmmModel, Observations } from './types';

/** Part of cache keys. Raise it with any change that can move a bit of a fit or of a probability. */
export const HMM_NUMERICS_VERSION = 1;
