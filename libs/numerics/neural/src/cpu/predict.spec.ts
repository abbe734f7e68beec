import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Network } from '../network';
import { largestGap, NETWORKS, randomWeights, referenceOutputs } from '../reference.fixture';
import { syntheticSamples } from '../synthetic';
import { predict } from './predict';

it.each(NETWORKS)('predicts as the reference does, with the same bits in any company: $body, $head', (network) => {
  const [weights, samples] = [randomWeights(network), syntheticSamples(network, 150, 1)];
  const all = predict(network, weights, samples);
  expect(largestGap(all, referenceOutputs(network, weights, samples).flat())).toBeLessThan(5e-5);

  const outputs = all.length / 150;
  const chosen = [149, 5, 77];
  const some = predict(network, weights, { ...samples, rows: Int32Array.from(chosen, (at) => samples.rows[at]) });
  expect([...some]).toEqual(chosen.flatMap((at) => [...all.subarray(at * outputs, (at + 1) * outputs)]));
});

it("orders CORAL's probabilities, whatever the weights", () => {
  const cases = [fc.nat(), fc.integer({ min: 2, max: 12 }), fc.constantFrom(1e-4, 0.3, 5, 60, 1e4)] as const;
  const property = fc.property(...cases, (seed, classes, scale) => {
    const network: Network = { inputs: 2, body: { type: 'perceptron', hidden: [3] }, head: { type: 'coral', classes } };
    const above = predict(network, randomWeights(network, seed, scale), syntheticSamples(network, 20, seed));
    return above.every((p, at) => p >= 0 && p <= (at % (classes - 1) === 0 ? 1 : above[at - 1]));
  });
  fc.assert(property, { numRuns: 300 });
});

it.each([
  ['tanh', Math.tanh, -1],
  ['sigmoid', (x: number) => 1 / (1 + Math.exp(-x)), 0],
] as const)('computes %s within 3e-6 and inside its range', (activation, exact, least) => {
  const body = { type: 'perceptron' as const, hidden: [1], activation };
  const features = Float32Array.from({ length: 20_001 }, (_, at) => (at - 10_000) / 500).with(0, -3e38);
  const samples = { features, rows: Int32Array.from(features.keys()) };
  const values = predict({ inputs: 1, body, head: { type: 'regression' } }, Float32Array.of(1, 0, 1, 0), samples);
  expect(largestGap(values, Array.from(features, exact))).toBeLessThan(3e-6);
  expect(values.every((value) => value >= least && value <= 1)).toBe(true);
});

it('predicts nothing for no samples, and refuses the weights of another network', () => {
  const [network] = NETWORKS;
  const none = { features: new Float32Array(), rows: new Int32Array() };
  expect(predict(network, randomWeights(network), none)).toHaveLength(0);
  expect(() => predict(network, new Float32Array(7), none)).toThrow('has 2 weights, but 7 were given');
});
