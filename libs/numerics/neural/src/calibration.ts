import { biasOffset, computeLayout } from './layout';
import type { Network, TrainedMember } from './network';

/**
 * Class weights multiply the odds that a binary head learns by their ratio. Taking that ratio out of the output's bias
 * gives probabilities at the event's real frequency, in predictions and in exports alike.
 */
export function undoClassWeights(network: Network, member: TrainedMember): TrainedMember {
  const { head } = network;
  if (head.type !== 'binary' || !head.classWeights) return member;
  const weights = member.weights.slice();
  weights[biasOffset(computeLayout(network).output)] -= Math.log(head.classWeights[1] / head.classWeights[0]);
  return { ...member, weights };
}
