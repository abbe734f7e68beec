import { seededRandom } from '@leadline/domain';
import {
  outputCount,
  stepCount,
  type Body,
  type Head,
  type Member,
  type Network,
  type Samples,
  type Training,
} from './network';

/** A sample's target, given a way to read one of its inputs some rows back. */
export type Signal = (at: (input: number, back?: number) => number) => number;

/** Normal features. Without a signal, the targets are noise. */
export function syntheticSamples(network: Network, count: number, seed: number, signal?: Signal): Required<Samples> {
  const random = seededRandom(seed);
  const { inputs, head } = network;
  const warmUp = stepCount(network) - 1;
  const features = Float32Array.from({ length: (count + warmUp) * inputs }, () => random.normal());
  const rows = Int32Array.from({ length: count }, (_, sample) => sample + warmUp);
  const continuous = head.type === 'regression' || head.type === 'listwise';
  const target = signal ?? (() => (continuous ? random.normal() : random.integer(outputCount(network) + 1)));
  const targets = Float32Array.from(rows, (row) =>
    target((input, back = 0) => features[(row - back) * inputs + input]),
  );
  return { features, rows, targets };
}

export function syntheticMember(network: Network, count: number, training: Partial<Training> = {}, seed = 1): Member {
  return {
    network,
    training: { epochs: 3, batchSize: 32, learningRate: 0.01, ...training },
    train: syntheticSamples(network, count, 100 + seed),
    seed,
  };
}

/** The sizes that the built-in strategies train, for the self-test and the benchmarks. */
export const TYPICAL_NETWORKS = {
  perceptron: { inputs: 12, body: { type: 'perceptron', hidden: [11] }, head: { type: 'binary' } },
  modular: { inputs: 6, body: { type: 'modular', topology: 4, hidden: [4, 4] }, head: { type: 'regression' } },
  lstm: { inputs: 1, body: { type: 'lstm', hidden: [8, 8], steps: 21 }, head: { type: 'ordinal', classes: 9 } },
} satisfies Record<string, Network>;

const HEADS: Head[] = [
  { type: 'regression' },
  { type: 'binary', classWeights: [0.5, 3] },
  { type: 'ordinal', classes: 4, thresholdWeights: [1, 2, 3] },
  { type: 'coral', classes: 5, classWeights: [1, 2, 0.5, 1, 1] },
  { type: 'listwise', listSize: 5 },
];

/** Each type of body once for each head, and between them every activation and topology. */
const BODIES: Body[] = [
  { type: 'perceptron', hidden: [11] },
  { type: 'perceptron', hidden: [] },
  { type: 'perceptron', hidden: [5, 3], activation: 'sigmoid' },
  { type: 'perceptron', hidden: [20, 17] },
  { type: 'perceptron', hidden: [7], activation: 'relu' },
  { type: 'modular', topology: 4, hidden: [4, 4] },
  { type: 'modular', topology: 1, hidden: [3, 2] },
  { type: 'modular', topology: 2, hidden: [3], activation: 'relu' },
  { type: 'modular', topology: 3, hidden: [2, 5, 1] },
  { type: 'modular', topology: 4, hidden: [3], activation: 'sigmoid' },
  { type: 'lstm', hidden: [3], steps: 4 },
  { type: 'lstm', hidden: [2], steps: 1 },
  { type: 'lstm', hidden: [8, 8], steps: 21 },
  { type: 'lstm', hidden: [5, 2], steps: 3 },
  { type: 'lstm', hidden: [4], steps: 10 },
];

/** Every type of body with every head, by name. The engines are compared on these. */
export const EVERY_KIND: Record<string, Network> = Object.fromEntries(
  BODIES.map((body, index) => {
    const head = HEADS[index % HEADS.length];
    return [`${body.type}, ${head.type}`, { inputs: 3, body, head }];
  }),
);
