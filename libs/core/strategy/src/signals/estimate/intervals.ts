import type { Day, DecisionOf } from '@leadline/domain';
import { countUpTo, type Column } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import type { Asked } from '../../targets/kind';
import { observeTarget, type Observations } from '../../targets/observe';
import { errorScale, isInLogs, unchangedOutcome, type ErrorScale, type EstimateTarget } from './target';

export type Quantiles = DecisionOf<'estimate'>['quantiles'];

/** The span of the exponential weights behind the volatility, in the feature's periods. */
const VOLATILITY_SPAN = 60;
/** After a long calm, one ordinary move would count as an error of thousands of volatilities without this floor. */
const LEAST_SHARE_OF_USUAL_VOLATILITY = 0.1;
/** With fewer errors than this, an interval is that of a random walk. */
const FEWEST_ERRORS = 20;
const NORMAL_QUANTILES = [-1.2815515655446004, 0, 1.2815515655446004];

/** All that intervals need beside the estimates. Each list has one entry for each question. */
export interface IntervalBasis extends Observations {
  target: EstimateTarget;
  dates: Day[];
  /** Of the feature's changes from one period to the next, on the error scale. It is 0 while it has never moved. */
  volatilities: number[];
}

export function gatherIntervalBasis(
  data: PointInTimeData,
  target: EstimateTarget,
  asked: Asked[],
  knownBy: Day,
): IntervalBasis {
  return data.once(['interval basis', asked, knownBy], () => {
    const dates = asked.map(({ date }) => date);
    const volatilities = data.onEachVintage(
      dates,
      (snapshot) => [snapshot.column({ kind: 'name', name: target.of })],
      ([column], served) => {
        const byCell = runningVolatility(column, errorScale(target));
        return served.map((date) => byCell[countUpTo(column.known, date) - 1] ?? 0);
      },
    );
    return { ...observeTarget(data, target, asked, knownBy), target, dates, volatilities };
  });
}

/** For each cell, the root of the weighted mean square of the changes up to it. */
function runningVolatility({ values }: Column, { forward }: ErrorScale): Float64Array {
  const decay = 1 - 2 / (VOLATILITY_SPAN + 1);
  let [recent, weights, total, count] = [0, 0, 0, 0];
  return values.map((value, cell) => {
    const square = (forward(value) - forward(values[cell - 1] ?? NaN)) ** 2;
    if (!Number.isNaN(square))
      [recent, weights, total, count] = [decay * recent + square, decay * weights + 1, total + square, count + 1];
    return Math.max(Math.sqrt(recent / weights), LEAST_SHARE_OF_USUAL_VOLATILITY * Math.sqrt(total / count)) || 0;
  });
}

/**
 * Each estimate's quantiles, from the errors of earlier ones whose outcomes had been released by its date. An error is
 * divided by the volatility when its estimate was made, and the quantiles are multiplied by the volatility now.
 */
export function computeQuantiles(basis: IntervalBasis, estimates: number[]): Quantiles[] {
  const { target, dates, volatilities, outcomes, released } = basis;
  const { forward, back } = errorScale(target);
  const errors = estimates
    .map((estimate, at) => ({
      size: (forward(outcomes[at]) - forward(estimate)) / volatilities[at],
      released: released[at],
    }))
    .filter(({ size }) => Number.isFinite(size))
    .sort((a, b) => a.released - b.released);
  const steps = target.type === 'value' ? Math.max(1, target.ahead) : 1;
  const randomWalk = Math.sqrt(steps) * (isInLogs(target) ? 1 : unchangedOutcome(target, 1));
  const known: number[] = [];

  return estimates.map((estimate, at) => {
    while (known.length < errors.length && errors[known.length].released <= dates[at]) {
      const { size } = errors[known.length];
      known.splice(countUpTo(known, size), 0, size);
    }
    const sizes =
      known.length < FEWEST_ERRORS
        ? NORMAL_QUANTILES.map((size) => size * randomWalk)
        : [0.1, 0.5, 0.9].map((share) => predictiveQuantile(known, share));
    const [low, median, high] = sizes.map((size) => back(forward(estimate) + size * volatilities[at]));
    return { '0.1': low, '0.5': median, '0.9': high };
  });
}

/** A new value falls below the k-th of n with a chance of k / (n + 1), which keeps the coverage right while n is small. */
function predictiveQuantile(sorted: number[], share: number): number {
  const position = share * (sorted.length + 1) - 1;
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}
