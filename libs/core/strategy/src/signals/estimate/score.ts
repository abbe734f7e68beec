import { parseDay, type DecisionOf, type Scores } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import type { PointInTimeData } from '../../point-in-time-data';
import {
  cameBeforePublication,
  decisionDays,
  joinBaselines,
  mapValues,
  withoutCorrections,
  type ScoredDecision,
} from '../decisions';
import type { Scoring } from '../kind';
import { forecastByAutoregression } from './autoregression';
import { computeQuantiles, gatherIntervalBasis, type Quantiles } from './intervals';
import { errorScale, unchangedOutcome, type EstimateTarget } from './target';

type Estimate = Pick<DecisionOf<'estimate'>, 'value' | 'quantiles'>;

/** The mean over the quantiles. It is lowest for the true ones, so an interval gains nothing by being too wide or too narrow. */
function pinballLoss(quantiles: Quantiles, outcome: number): number {
  return mean(
    Object.entries(quantiles).map(([share, bound]) => (Number(share) - Number(outcome < bound)) * (outcome - bound)),
  );
}

/** Scores estimates against the target's first release, beside the last value and an autoregression. */
export function scoreEstimates(
  data: PointInTimeData,
  target: EstimateTarget,
  published: ScoredDecision<DecisionOf<'estimate'>>[],
): Scoring | undefined {
  const decisions = withoutCorrections(published);
  const dates = decisionDays(decisions);
  const asked = decisions.map(({ period }, at) => ({ date: dates[at], period: parseDay(period) }));
  const basis = gatherIntervalBasis(data, target, asked, data.knownBy);
  const { outcomes, released, overlap } = basis;
  const { forward } = errorScale(target);
  const unchanged = basis.last.map((last) => unchangedOutcome(target, last));
  const rows = [...decisions.keys()].filter(
    (at) =>
      Number.isFinite(forward(outcomes[at]) + forward(unchanged[at]) + forward(decisions[at].value)) &&
      !cameBeforePublication(decisions[at], released[at]),
  );
  if (rows.length === 0) return undefined;

  const baselines = data.once(['estimate baselines', asked], () => {
    const naive = joinBaselines(
      {
        'last value': unchanged,
        autoregression: forecastByAutoregression(data, target, dates, overlap),
      },
      Object.fromEntries(data.declaredBaselines(dates)),
    );
    return mapValues(naive, (given): Estimate[] => {
      // The last value stands in wherever another baseline has none.
      const values = given.map((value, at) => (Number.isFinite(forward(value)) ? value : unchanged[at]));
      return computeQuantiles(basis, values).map((quantiles, at) => ({ value: values[at], quantiles }));
    });
  });

  const squaredErrors = (estimates: Estimate[]): number[] =>
    rows.map((at) => (forward(estimates[at].value) - forward(outcomes[at])) ** 2);
  const naiveError = mean(rows.map((at) => (forward(unchanged[at]) - forward(outcomes[at])) ** 2));
  const summarise = (estimates: Estimate[]): Scores => {
    const mse = mean(squaredErrors(estimates));
    const agreements = rows.map(
      (at) => Math.sign(estimates[at].value - unchanged[at]) * Math.sign(outcomes[at] - unchanged[at]),
    );
    return {
      mse,
      skill: 1 - mse / naiveError,
      pinball: mean(rows.map((at) => pinballLoss(estimates[at].quantiles, outcomes[at]))),
      coverage: mean(
        rows.map((at) =>
          Number(outcomes[at] >= estimates[at].quantiles['0.1'] && outcomes[at] <= estimates[at].quantiles['0.9']),
        ),
      ),
      direction: mean(agreements.flatMap((sign) => (sign === 0 ? [] : Number(sign > 0)))),
    };
  };
  const gains = (estimates: Estimate[]): number[] => squaredErrors(estimates).map((error) => -error);
  return {
    scores: summarise(decisions),
    baselines: mapValues(baselines, summarise),
    contest: {
      score: 'mse',
      metric: 'mean',
      dates: rows.map((at) => dates[at]),
      actual: rows.map((at) => outcomes[at]),
      strategy: gains(decisions),
      baselines: mapValues(baselines, gains),
      overlap,
    },
    exhibits: () => ({
      estimates: decisions.map(({ asOf, period, value, quantiles }, at) => ({
        asOf,
        period,
        value,
        low: quantiles['0.1'],
        median: quantiles['0.5'],
        high: quantiles['0.9'],
        outcome: Number.isNaN(outcomes[at]) ? null : outcomes[at],
      })),
    }),
  };
}
