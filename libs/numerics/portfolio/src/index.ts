export { estimateMoments, type Moments, type MomentSettings } from './moments';
export { createOptimiser, type Optimiser } from './optimiser';
export type { Portfolio, PortfolioProblem } from './problem';
