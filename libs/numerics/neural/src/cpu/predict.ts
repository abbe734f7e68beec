import { checkFeatures, checkWeights } from '../checks';
import { predictsProbabilities, type Network, type Samples } from '../network';
import { Arena } from './arena';
import { CpuNetwork } from './cpu-network';

/**
 * Samples x outputs: a value, a probability, P(level > k) for each k, or a score. A sample's bits do not depend on the
 * other samples in the call.
 */
export function predict(network: Network, weights: Float32Array, samples: Samples): Float32Array {
  checkWeights(network, weights);
  const total = samples.rows.length;
  if (total === 0) return new Float32Array();
  checkFeatures(network, samples);

  const arena = new Arena();
  const net = new CpuNetwork(arena, network, weights);
  const { outputs, sheet } = net;
  const stored = net.storeSamples(samples);
  const order = arena.store(samples.rows.map((_, sample) => sample));
  const results = arena.allocate(total * outputs);
  const squash = Number(predictsProbabilities(network));
  for (let first = 0; first < total; first += sheet.chunk) {
    const count = Math.min(sheet.chunk, total - first);
    net.forward(stored, order + 4 * first, count);
    arena.kernels.readOutputs(results + 4 * first * outputs, net.logits, sheet.stride, outputs, count, squash);
  }
  const predictions = arena.floats(results, total * outputs).slice();
  arena.release();
  return predictions;
}
