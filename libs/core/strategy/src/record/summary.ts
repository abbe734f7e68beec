import type { Decision, Signal } from '@leadline/domain';
import type { Strategy } from '../schema';

const METRICS: Partial<Record<string, string>> = {
  brier: 'Brier score',
  sharpe: 'Sharpe ratio',
  profit: 'profit',
  rankIc: 'rank IC',
};

const percent = (share: number): string => `${Math.round(share * 100)}%`;
/** No model is certain, so a probability is never rounded to 0% or 100%. */
const chance = (probability: number): string =>
  probability < 0.01 ? 'under 1%' : probability > 0.99 ? 'over 99%' : percent(probability);
const amount = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

function adviceOf({ signal }: Strategy, decision: Decision): string {
  switch (decision.type) {
    case 'regime': {
      const state = signal.type === 'regime' ? signal.state : decision.state;
      return `Treat the regime as ${decision.state} (${chance(decision.probabilities[state])} chance of ${state})`;
    }
    case 'forecast': {
      const event = (signal.type === 'forecast' ? signal.event : undefined) ?? 'the event';
      return `Put ${chance(decision.probability)} on ${event} in the period from ${decision.period}`;
    }
    case 'allocation': {
      const held = Object.entries(decision.weights)
        .filter(([, weight]) => Math.abs(weight) >= 0.005)
        .sort(([, a], [, b]) => b - a);
      const largest = held.slice(0, 3).map(([asset, weight]) => `${percent(weight)} ${asset}`);
      return `Hold the ${decision.stance} portfolio (${[...largest, ...(held.length > 3 ? [`${held.length - 3} more`] : [])].join(', ')})`;
    }
    case 'position':
      if (decision.side === 'flat') return `Stay out of ${decision.contract} at ${amount(decision.price)}`;
      return `Go ${decision.side} ${decision.contract} at ${amount(decision.price)} (expected profit ${amount(decision.expectedProfit)} a lot)`;
    case 'ranking': {
      const order = Object.keys(decision.ranks).sort((a, b) => decision.ranks[a] - decision.ranks[b]);
      return `Rank ${order[0]} first and ${order[order.length - 1]} last of ${order.length}`;
    }
  }
}

function supportOf({ edge, record }: Pick<Signal, 'edge' | 'record'>): string {
  if (!record) return 'it has no scored record yet';
  const figure = (value: number): string => (Math.abs(value) >= 100 ? amount(value) : value.toFixed(3));
  const comparison = `${METRICS[record.metric] ?? record.metric} ${figure(record.value)} against ${figure(record.baselineValue)}`;
  return `it has ${edge === 'proven' ? 'a' : 'no'} proven edge over its best baseline, ${record.baseline} (${comparison})`;
}

/** One sentence: what to do or believe, until when, and how far the record supports it. */
export function summaryOf(
  strategy: Strategy,
  decision: Decision,
  facts: Pick<Signal, 'validUntil' | 'edge' | 'record' | 'simulated'>,
): string {
  return `${facts.simulated ? 'SIMULATED DATA: ' : ''}${adviceOf(strategy, decision)} until ${facts.validUntil}; ${supportOf(facts)}.`;
}
