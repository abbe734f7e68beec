import type { DecisionOf, Exhibit } from '@leadline/domain';
import { simulatePortfolio, type Simulation } from '@leadline/evaluation';
import type { Optimiser, PortfolioProblem } from '@leadline/portfolio';
import type { PointInTimeData } from '../../point-in-time-data';
import { equityExhibit, marketOf, TRADING_DAYS, tradingScores } from '../../trading/market';
import { isUnfit } from '../../unfit';
import { scoreForecasts } from '../forecast/rule';
import { byName, datesOf, daysOf, mapValues, type Rule } from '../rule';
import type { SignalSettings } from '../schema';
import { CASH, Portfolios, type Choice, type Choices } from './tobin';

const FRONTIER_POINTS = 25;

export function allocationRule(
  rule: SignalSettings<'allocation'>,
  data: PointInTimeData,
  optimiser: Optimiser,
  solved?: Choices,
): Rule<DecisionOf<'allocation'>> {
  const portfolios = new Portfolios(rule, data, optimiser, solved);
  const stanceAt = (probability: number): 'defensive' | 'offensive' =>
    probability > rule.defensiveAbove ? 'defensive' : 'offensive';

  return {
    decide(predictions) {
      return portfolios.on(predictions.map(({ date }) => date)).map((choice, at) => {
        if (isUnfit(choice)) return choice;
        const { names, values } = predictions[at];
        const probability = values[rule.state === undefined ? 0 : names.indexOf(rule.state)];
        const stance = stanceAt(probability);
        const { weights, cash, note } = choice[stance];
        return {
          ...datesOf(predictions[at]),
          type: 'allocation',
          stance,
          probability,
          weights: { ...byName(choice.assets, weights), [CASH]: cash },
          ...(note && { note }),
        };
      });
    },

    score(decisions) {
      const dates = daysOf(decisions);
      const choices = portfolios.on(dates).map((choice) => (isUnfit(choice) ? undefined : choice));
      const market = marketOf(data, decisions[decisions.length - 1], rule.riskFree);
      const hold = (weightsOn: (at: number) => Partial<Record<string, number>>): Simulation => {
        const targets = dates.map((day, at) => ({
          day,
          weights: market.assets.map((asset) => weightsOn(at)[asset] ?? 0),
        }));
        return simulatePortfolio(market, targets, { costBps: rule.costBasisPoints });
      };
      const follow = (stanceOn: (at: number) => 'defensive' | 'offensive'): Simulation =>
        hold((at) => (choices[at] ? byName(choices[at].assets, choices[at][stanceOn(at)].weights) : {}));

      const ours = hold((at) => decisions[at].weights);
      if (ours.days.length < 2) return undefined;
      const onlyListed = (at: number, weightOf: (asset: string) => number): Record<string, number> =>
        byName(choices[at]?.assets ?? [], choices[at]?.assets.map(weightOf) ?? []);
      const theirs: Record<string, Simulation> = {
        'static mix': hold((at) => onlyListed(at, (asset) => ours.meanWeights[market.assets.indexOf(asset)])),
        'always defensive': follow(() => 'defensive'),
        'always offensive': follow(() => 'offensive'),
        'equal weights': hold((at) => onlyListed(at, () => 1 / (choices[at]?.assets.length ?? 1))),
        ...Object.fromEntries(
          data.declaredBaselines(dates).map(([name, values]) => [name, follow((at) => stanceAt(values[at]))]),
        ),
      };
      const last = choices.at(-1);
      const forecasts = scoreForecasts(data, decisions);
      return {
        scores: { ...tradingScores(ours), ...forecasts?.scores },
        baselines: { ...forecasts?.baselines, ...mapValues(theirs, tradingScores) },
        contest: {
          score: 'sharpe',
          metric: 'sharpe',
          strategy: ours.excessReturns,
          baselines: mapValues(theirs, ({ excessReturns }) => excessReturns),
          overlap: 1,
          periodsPerYear: TRADING_DAYS,
        },
        exhibits: () => ({
          ...forecasts?.exhibits(),
          equity: equityExhibit({ strategy: ours, ...theirs }),
          frontier: last ? frontierExhibit(optimiser, portfolios.problemOn(dates[dates.length - 1]), last) : [],
        }),
      };
    },
  };
}

function frontierExhibit(
  optimiser: Optimiser,
  problem: PortfolioProblem,
  { assets, defensive, offensive }: Choice,
): Exhibit {
  const { means, covariance } = problem.moments;
  return [
    ...optimiser
      .frontier(problem, FRONTIER_POINTS)
      .map(({ volatility, expectedReturn }) => ({ kind: 'frontier', name: null, volatility, expectedReturn })),
    ...Object.entries({ defensive, offensive }).map(([name, { volatility, expectedReturn }]) => ({
      kind: 'stance',
      name,
      volatility,
      expectedReturn,
    })),
    ...assets.map((name, at) => ({
      kind: 'asset',
      name,
      volatility: Math.sqrt(covariance[at][at]),
      expectedReturn: means[at],
    })),
  ];
}
