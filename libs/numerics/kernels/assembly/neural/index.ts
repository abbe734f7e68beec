export { activate, activationGradient } from './activations';
export { adam } from './adam';
export { listLoss, readOutputs, spreadGradient, spreadThresholds, squaredLoss, thresholdLoss } from './heads';
export { lstmBackward, lstmForward } from './lstm';
export { pack, product } from './products';
export { clear, gather, gatherValues } from './sheet';
export { weightGradient, wideScratchBytes, wideWeightGradient } from './weight-gradient';

export function heapStart(): usize {
  return __heap_base;
}
