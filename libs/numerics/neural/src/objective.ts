import { allLayers, biasOffset, type Layout } from './layout';
import { listSize, outputCount, type Network, type Samples } from './network';

/** Samples as both engines' losses read them. */
export interface Examples extends Samples {
  /** For a listwise head, each sample's share of its list: the softmax of the relevances. */
  targets: Float32Array;
  /** What each sample's loss is multiplied by before the mean over samples is taken. */
  importance: Float32Array;
}

export function prepareExamples(network: Network, samples: Samples): Examples {
  const { head } = network;
  const targets = samples.targets ?? new Float32Array();
  const classWeights = 'classWeights' in head ? head.classWeights : undefined;
  return {
    ...samples,
    targets: head.type === 'listwise' ? listShares(targets, head.listSize) : targets,
    // A list's samples each count for `listSize`, which turns the mean over samples into one over lists.
    importance: classWeights
      ? targets.map((level) => classWeights[level])
      : new Float32Array(targets.length).fill(listSize(network)),
  };
}

function listShares(relevances: Float32Array, size: number): Float32Array {
  const shares = new Float32Array(relevances.length);
  for (let start = 0; start < shares.length; start += size) {
    const list = relevances.subarray(start, start + size);
    const best = list.reduce((most, relevance) => Math.max(most, relevance));
    const odds = list.map((relevance) => Math.exp(relevance - best));
    const total = odds.reduce((sum, value) => sum + value);
    shares.set(
      odds.map((value) => value / total),
      start,
    );
  }
  return shares;
}

/** What each output's loss is multiplied by before they are summed. */
export function thresholdShares(network: Network): Float32Array {
  const count = outputCount(network);
  const given = 'classes' in network.head ? network.head.thresholdWeights : undefined;
  return Float32Array.from({ length: count }, (_, threshold) => (given?.[threshold] ?? 1) / count);
}

/** The slope of the L2 penalty per unit of each weight. Biases and gaps go free. */
export function decayRates(layout: Layout, l2 = 0): Float32Array {
  const rates = new Float32Array(layout.size);
  for (const layer of allLayers(layout)) rates.fill(2 * l2, layer.offset, biasOffset(layer));
  return rates;
}

/** The best constant outputs, before any sigmoid, and the rough size of the loss that they leave. */
export function baseline(network: Network, { targets, importance }: Examples): { outputs: number[]; loss: number } {
  const count = targets.length;
  const { type } = network.head;
  if (type === 'listwise') return { outputs: [0], loss: Math.log(listSize(network)) };
  if (type === 'regression') {
    const mean = targets.reduce((sum, target) => sum + target, 0) / count;
    return { outputs: [mean], loss: targets.reduce((sum, target) => sum + (target - mean) ** 2, 0) / count };
  }
  const levels = new Float64Array(outputCount(network) + 1);
  for (let sample = 0; sample < count; sample++) levels[targets[sample]] += importance[sample];
  const total = levels.reduce((sum, weight) => sum + weight);
  // Half a sample more at each level keeps the odds finite and strictly falling, even where a level never occurs.
  const extra = (total || 1) / count / 2;
  let below = 0;
  const outputs = Array.from(levels.subarray(0, -1), (weight) => {
    below += weight + extra;
    return Math.log((total + extra * levels.length - below) / below);
  });
  return { outputs, loss: (Math.LN2 * total * thresholdShares(network).reduce((sum, share) => sum + share)) / count };
}
