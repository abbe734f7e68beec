import type { Random } from '@leadline/domain';
import { biasOffset, allLayers, type Layout } from './layout';

/**
 * Glorot's uniform weights (He's under ReLU), with forget gates open. The outputs start at `baseline`, so that a short
 * fit is not spent on learning the base rates.
 */
export function initialWeights(layout: Layout, baseline: number[], random: Random): Float32Array {
  const weights = new Float32Array(layout.size);
  for (const layer of allLayers(layout)) {
    const units = layout.blocks[layer.writes];
    const limit = Math.sqrt(6 / (layer.inputs + (layer.kind === 'relu' ? 0 : layer.outputs)));
    const biases = biasOffset(layer);
    for (let index = layer.offset; index < biases; index++) weights[index] = limit * (2 * random.uniform() - 1);
    if (layer.kind === 'lstm') weights.fill(1, biases + units, biases + 2 * units);
  }
  weights.set(baseline.slice(0, layout.output.outputs), biasOffset(layout.output));
  for (let gap = 0; gap < layout.gaps.count; gap++) {
    weights[layout.gaps.offset + gap] = Math.log(Math.expm1(baseline[gap] - baseline[gap + 1]));
  }
  return weights;
}
