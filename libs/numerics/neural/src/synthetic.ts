import { seededRandom } from '@leadline/domain';
import { outputCount, stepCount, type Member, type Network, type Samples, type Training } from './network';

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
