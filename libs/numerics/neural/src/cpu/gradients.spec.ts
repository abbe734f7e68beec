import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-core/dist/register_all_gradients';
import { describe, expect, it } from 'vitest';
import { NetworkLoss } from '../cuda/network-loss';
import { Fit } from '../fit';
import { stepCount, type Network } from '../network';
import { thresholdShares } from '../objective';
import { largestGap, NETWORKS, randomWeights, referenceLoss } from '../reference.fixture';
import { syntheticMember, TYPICAL_NETWORKS } from '../synthetic';
import type { ControlFlow } from '../xla/tracer';
import { Arena } from './arena';
import { CpuTrainer } from './cpu-trainer';

function onCpuEngine(network: Network, count: number) {
  const weights = randomWeights(network);
  const { member } = new Fit(syntheticMember(network, count));
  const arena = new Arena();
  const trainer = new CpuTrainer(arena, { ...member, initialWeights: weights });
  // The second pass finds the sheet as the first one left it.
  trainer.lossAndGradient();
  const result = trainer.lossAndGradient();
  arena.release();
  return { ...result, weights, examples: member.train };
}

/** Runs at once what the CUDA engine would trace. */
const eager: ControlFlow = {
  loop(from, to, carried, body) {
    for (let index = from.dataSync()[0]; index < to.dataSync()[0]; index++) {
      carried = body(tf.scalar(index, 'int32'), carried);
    }
    return carried;
  },
  read: (stack, index) => tf.unstack(stack)[index.dataSync()[0]],
  write: (stack, index, item) => tf.stack(tf.unstack(stack).with(index.dataSync()[0], item)),
};

function expectAutodiffToAgree(network: Network, count: number, unroll: number) {
  const { loss, gradient, weights, examples } = onCpuEngine(network, count);
  const features = tf.reshape(examples.features, [-1, network.inputs]);
  const starts = tf.tensor(examples.rows.map((row) => row - stepCount(network) + 1));
  const batch = {
    inputsAt: (step: tf.Tensor) => tf.expandDims(tf.transpose(tf.gather(features, tf.add(starts, step)))),
    targets: tf.reshape(examples.targets, [1, 1, -1]),
    importance: tf.reshape(examples.importance, [1, 1, -1]),
    shares: tf.reshape(thresholdShares(network), [1, -1, 1]),
  };
  const autodiff = new NetworkLoss(tf, eager, network, unroll);
  const theirs = autodiff.valueAndGradient(tf.reshape(weights, [1, -1]), batch, tf.tensor([[1 / count]]));
  expect(Math.abs(loss - theirs.value.dataSync()[0] / count)).toBeLessThan(5e-5);
  expect(largestGap(gradient, theirs.gradient.dataSync())).toBeLessThan(5e-5);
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
  it.each([
    [3, 2],
    [141, 1],
  ])('matches TF.js autodiff on %d samples, with %d steps in a round', (count, unroll) =>
    expectAutodiffToAgree(network, count, unroll),
  );
});

it.each(Object.entries(TYPICAL_NETWORKS))('matches TF.js autodiff on the typical %s', (_, network) =>
  expectAutodiffToAgree(network, 32, 4),
);

it('matches TF.js autodiff on wide layers, which have a kernel of their own', () =>
  expectAutodiffToAgree(
    { inputs: 17, body: { type: 'lstm', hidden: [5], steps: 3 }, head: { type: 'binary' } },
    41,
    1,
  ));
