import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-core/dist/register_all_gradients';
import { describe, expect, it } from 'vitest';
import { Fit } from '../fit';
import { layoutOf } from '../layout';
import { stepCount, type Network } from '../network';
import { largestGap, NETWORKS, randomWeights, referenceLoss } from '../reference.fixture';
import { syntheticMember, TYPICAL_NETWORKS } from '../synthetic';
import { DeviceSamples } from '../tfjs/device-samples';
import { Graph } from '../tfjs/graph';
import { Arena } from './arena';
import { CpuTrainer } from './cpu-trainer';

function onCpuEngine(network: Network, count: number) {
  const weights = randomWeights(network);
  const { entrant } = new Fit(syntheticMember(network, count));
  const arena = new Arena();
  const trainer = new CpuTrainer(arena, { ...entrant, initialWeights: weights });
  // The second pass finds the sheet as the first one left it.
  trainer.lossAndGradient();
  const result = trainer.lossAndGradient();
  arena.release();
  return { ...result, weights, examples: entrant.train };
}

function expectAutodiffToAgree(network: Network, count: number) {
  const { loss, gradient, weights, examples } = onCpuEngine(network, count);
  const data = new DeviceSamples(tf, [examples], network.inputs, stepCount(network));
  const batch = data.batch([{ examples, samples: examples.rows.map((_, sample) => sample) }]);
  const graph = new Graph(tf, network, layoutOf(network));
  const meanLoss = tf.valueAndGrad((all) => tf.div(graph.losses(all, batch), count));
  const { value, grad } = meanLoss(tf.tensor(weights, [1, weights.length]));
  expect(Math.abs(loss - value.dataSync()[0])).toBeLessThan(5e-5);
  expect(largestGap(gradient, grad.dataSync())).toBeLessThan(5e-5);
}

describe.each(NETWORKS)('$inputs inputs, $body, $head', (network) => {
  it('matches finite differences of the reference', () => {
    const { loss, gradient, weights } = onCpuEngine(network, 9);
    const { train } = syntheticMember(network, 9);
    const nudged = (index: number, by: number) =>
      referenceLoss(network, Float64Array.from(weights).with(index, weights[index] + by), train);
    const differences = Array.from(weights, (_, index) => (nudged(index, 1e-6) - nudged(index, -1e-6)) / 2e-6);
    expect(Math.abs(loss - referenceLoss(network, weights, train))).toBeLessThan(5e-5);
    expect(largestGap(gradient, differences)).toBeLessThan(5e-5);
    expect(Math.max(...gradient.map(Math.abs))).toBeGreaterThan(1e-3);
  });

  // Less than one vector, and several chunks with a short last one.
  it.each([3, 141])('matches TF.js autodiff on %d samples', (count) => expectAutodiffToAgree(network, count));
});

it.each(Object.entries(TYPICAL_NETWORKS))('matches TF.js autodiff on the typical %s', (_, network) =>
  expectAutodiffToAgree(network, 32),
);
