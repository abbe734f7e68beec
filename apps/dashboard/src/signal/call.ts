import type { Decision } from '@leadline/domain';
import type { Strategy } from '@leadline/strategy';
import { figure, percent } from '../format';

interface Call {
  /** The answer, in a word or two. */
  headline: string;
  detail: string;
  probability?: number;
}

export const bestFirst = (ranks: Record<string, number>): string[] =>
  Object.keys(ranks).sort((a, b) => ranks[a] - ranks[b]);

export function callOf(decision: Decision, rule?: Strategy['signal']): Call {
  switch (decision.type) {
    case 'regime': {
      const state = rule?.type === 'regime' && rule.state in decision.probabilities ? rule.state : decision.state;
      const probability = decision.probabilities[state];
      return { headline: decision.state, detail: `${percent(probability)} chance of ${state}`, probability };
    }
    case 'forecast': {
      const { probability, period } = decision;
      const event = rule?.type === 'forecast' ? rule.event : undefined;
      return { headline: `${percent(probability, 0)} likely`, detail: event ?? `from ${period}`, probability };
    }
    case 'allocation': {
      const { stance, probability, weights } = decision;
      return {
        headline: stance,
        detail: `${percent(probability, 0)} probability, ${percent(weights.cash, 0)} in cash`,
        probability,
      };
    }
    case 'position': {
      const { side, contract, price, expectedProfit } = decision;
      const profit = side === 'flat' ? '' : `, expects ${figure(Math.round(expectedProfit))} a lot`;
      return { headline: `${side} ${contract}`, detail: `at ${figure(price)}${profit}` };
    }
    case 'ranking': {
      const [best, ...others] = bestFirst(decision.ranks);
      return { headline: `${best} first`, detail: `then ${others.slice(0, 2).join(', ')}` };
    }
  }
}

/** Enough of an earlier decision to see what has moved. */
export function briefOf(decision: Decision, rule?: Strategy['signal']): string {
  const { headline, probability } = callOf(decision, rule);
  return probability === undefined || decision.type === 'forecast' ? headline : `${headline} (${percent(probability)})`;
}
