import type { Decision } from '@leadline/domain';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { modelKind } from '../models/registry';

/** The daily series of every strategy that trades. */
export const WEALTH = 'wealth';

const SIDES = { long: 1, flat: 0, short: -1 };

/** The series that a strategy's decisions make, without the strategy's name before them. */
export function listOutputs(setup: ResolvedStrategy): string[] {
  const { strategy, assets } = setup;
  const { signal } = strategy;
  switch (signal.type) {
    case 'regime': {
      const settings = compileStrategy(setup).source.model?.settings;
      const states = settings && modelKind(settings).states?.names(settings);
      return [...(states ?? [signal.state, signal.otherwise ?? '']), 'called'];
    }
    case 'forecast':
      return ['probability'];
    case 'estimate':
      return ['value', 'q10', 'q50', 'q90'];
    case 'allocation':
      return ['probability', WEALTH, 'cash', ...assets];
    case 'position':
      return ['side', 'expectedProfit', WEALTH];
    case 'ranking':
    case 'holdings':
      return [WEALTH, ...assets];
  }
}

/** One decision's value of one of those series. NaN where it has none. */
export function readOutput({ strategy: { signal } }: ResolvedStrategy, decision: Decision, output: string): number {
  const pick = (figures: Record<string, number>, absent = NaN): number =>
    Object.hasOwn(figures, output) ? figures[output] : absent;
  switch (decision.type) {
    case 'regime':
      return pick({
        called: Number(signal.type === 'regime' && decision.state === signal.state),
        ...decision.probabilities,
      });
    case 'forecast':
      return decision.probability;
    case 'estimate': {
      const { value, quantiles } = decision;
      return pick({ value, q10: quantiles['0.1'], q50: quantiles['0.5'], q90: quantiles['0.9'] });
    }
    case 'allocation':
      return output === 'probability' ? decision.probability : pick(decision.weights, 0);
    case 'position':
      return pick({ side: SIDES[decision.side], expectedProfit: decision.expectedProfit });
    case 'ranking':
      return pick(decision.scores);
    case 'holdings':
      return pick(decision.weights, 0);
  }
}
