import { seededRandom } from '@leadline/domain';
import { outputCount, stepCount, type Member, type Network, type Samples, type Training } from './network';

/** Normal features, with targets from `signal`, which reads an input some rows back. By default they are noise. */
export function samplesFor(
  network: Network,
  count: number,
  seed: number,
  signal?: (at: (input: number, back?: number) => number) => number,
): Required<Samples> {
  const random = seededRandom(seed);
  const { inputs, head } = network;
  const warmUp = stepCount(network) - 1;
  const features = Float32Array.from({ length: (count + warmUp) * inputs }, () => random.normal());
  const rows = Int32Array.from({ length: count }, (_, sample) => sample + warmUp);
  const continuous = head.type === 'regression' || head.type === 'listwise';
  const noise = () => (continuous ? random.normal() : random.integer(outputCount(network) + 1));
  const target = (row: number) =>
    signal ? signal((input, back = 0) => features[(row - back) * inputs + input]) : noise();
  return { features, rows, targets: Float32Array.from(rows, target) };
}

export function memberFor(network: Network, count: number, training: Partial<Training> = {}, seed = 1): Member {
  return {
    network,
    training: { epochs: 3, batchSize: 32, learningRate: 0.01, ...training },
    train: samplesFor(network, count, 100 + seed),
    seed,
  };
}
