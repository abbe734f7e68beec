import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import { loadLayersModel } from '@tensorflow/tfjs-layers';
import { expect, it } from 'vitest';
import { predict } from '../cpu/predict';
import { stepCount, type Network, type Samples } from '../network';
import { largestGap, NETWORKS, randomWeights } from '../reference.fixture';
import { syntheticSamples, TYPICAL_NETWORKS } from '../synthetic';
import { exportTfjs } from './export';

/** Through the loader of `model.json` and its weight files, with the files served from memory. */
async function stockPredictions(files: ReturnType<typeof exportTfjs>, network: Network, { features, rows }: Samples) {
  const bodies = { 'model.json': JSON.stringify(files.modelJson), 'weights.bin': files.weightData.slice() };
  const fetchFunc = async (path: string) => new Response(bodies[path.replace(/^.*\//, '') as keyof typeof bodies]);
  const model = await loadLayersModel(tf.io.http('model.json', { fetchFunc: fetchFunc as typeof fetch }));
  const [steps, { inputs }] = [stepCount(network), network];
  const windows = [...rows].flatMap((row) => [...features.subarray((row + 1 - steps) * inputs, (row + 1) * inputs)]);
  const shape = network.body.type === 'lstm' ? [rows.length, steps, inputs] : [rows.length, inputs];
  return (model.predict(tf.tensor(windows, shape)) as tf.Tensor).dataSync();
}

it.each(NETWORKS)('stock TF.js loads and predicts the same: $body, $head', async (network) => {
  const [weights, samples] = [randomWeights(network), syntheticSamples(network, 10, 1)];
  const stock = await stockPredictions(exportTfjs(network, weights), network, samples);
  expect(largestGap(stock, predict(network, weights, samples))).toBeLessThan(5e-5);
});

it.each([
  [TYPICAL_NETWORKS.modular, 1.5],
  [TYPICAL_NETWORKS.modular, undefined],
  [{ ...TYPICAL_NETWORKS.lstm, inputs: 2 }, 1],
])('one model holds the scaling and a whole ensemble, case %#', async (network, clip) => {
  const { inputs } = network;
  const ensemble = [1, 2, 3].map((seed) => randomWeights(network, seed));
  const center = Array.from({ length: inputs }, (_, input) => 100 - 70 * input);
  const spread = Array.from({ length: inputs }, (_, input) => 20 + input);
  const { features, rows } = syntheticSamples(network, 10, 1);
  const raw = features.map((value, at) => value * spread[at % inputs] + center[at % inputs]);
  const clipped = features.map((value) => Math.sign(value) * Math.min(Math.abs(value), clip ?? Infinity));

  const [a, b, c] = ensemble.map((weights) => predict(network, weights, { features: clipped, rows }));
  const expected = a.map((_, at) => (2 * (a[at] + b[at] + c[at])) / 3 - 5);
  const scales = { inputScale: { center, spread, clip }, outputScale: { center: -5, spread: 2 } };
  const stock = await stockPredictions(exportTfjs(network, ensemble, scales), network, { features: raw, rows });
  expect(largestGap(stock, expected)).toBeLessThan(1e-4);
});

it('refuses a diverged member, an empty ensemble and a scale that does not fit', () => {
  const [network] = NETWORKS;
  const weights = randomWeights(network);
  expect(() => exportTfjs(network, [weights, weights.with(0, NaN)])).toThrow('diverged');
  expect(() => exportTfjs(network, [])).toThrow('no trained members');
  expect(() => exportTfjs(network, weights, { inputScale: { center: [0], spread: [0] } })).toThrow('spreads above 0');
});
