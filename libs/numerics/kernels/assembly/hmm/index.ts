// Matrices are row-major f64. One with a column per state is `width` wide: the states, padded to an even number.
export { expandFeatures, projectFeatures, accumulateMoments } from './features';
export { kimFilter, kimScratchSize } from './kim';
export { exponentiate, forward, backward } from './recursions';
export { applyTails, weighByTails } from './tails';
export { viterbi } from './viterbi';

export function firstFreeAddress(): usize {
  return __heap_base;
}
