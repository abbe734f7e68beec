import { periodStart, type Day, type Frequency } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { fitRidge, linearScore } from '@leadline/linear';
import { cellOn, type Column, type Snapshot } from '@leadline/series';
import { FeatureView } from '../../feature-view';
import type { PointInTimeData } from '../../point-in-time-data';
import { fitScaler, scale } from '../../models/scaling';
import { createTarget } from '../../targets/registry';
import { errorScale, unchangedOutcome, type EstimateTarget } from './target';

/** The terms are the feature's level, and then its changes over so many periods. */
const SPANS: Record<Frequency, number[]> = {
  daily: [1, 5, 20],
  weekly: [1, 4, 13],
  monthly: [1, 3, 12],
  quarterly: [1, 2, 4],
  annual: [1, 2, 3],
};
/** The sets of terms to choose from. With needless terms, the baseline would lose to any model that leaves them out. */
const TERM_SETS = [[], [0], [1], [0, 1], [1, 2, 3], [0, 1, 2, 3]];
const FEWEST_ROWS = 20;
const L2 = 0.001;
/** A level that trends leaves its past range, so only the changes are clipped. */
const CHANGE_CLIP = 4;

/** Gives the expected move from the last value, on the error scale. */
type Autoregression = (terms: number[]) => number;

/** What the feature's own past said on each date, refitted yearly on what was known then. NaN where it is too short. */
export function forecastByAutoregression(
  data: PointInTimeData,
  target: EstimateTarget,
  dates: Day[],
  overlap: number,
): number[] {
  const read = (snapshot: Snapshot): Column[] => [snapshot.column({ kind: 'name', name: target.of })];
  const refits = dates.filter((date, at) => at === 0 || periodStart(date, 'annual') > dates[at - 1]);
  const fits = new Map(
    data.onEach(
      refits,
      read,
      ([column], date) => [periodStart(date, 'annual'), fitOnPast(data, target, column, date, overlap)] as const,
    ),
  );
  return data.onEach(dates, read, ([column], date) => {
    const cell = cellOn(column, date);
    const move = fits.get(periodStart(date, 'annual'))?.(readTerms(target, column, cell)) ?? NaN;
    return errorScale(target).back(startingPoint(target, column, cell) + move);
  });
}

function startingPoint(target: EstimateTarget, { values }: Column, cell: number): number {
  return errorScale(target).forward(unchangedOutcome(target, values[cell] ?? NaN));
}

function readTerms(target: EstimateTarget, { values, frequency }: Column, cell: number): number[] {
  const back = (span: number): number => errorScale(target).forward(values[cell - span] ?? NaN);
  return [back(0), ...SPANS[frequency].map((span) => back(0) - back(span))];
}

/** Regresses the move to the target directly on each set of terms, and keeps the set that Schwarz's criterion prefers. */
function fitOnPast(
  data: PointInTimeData,
  target: EstimateTarget,
  column: Column,
  date: Day,
  overlap: number,
): Autoregression | undefined {
  const levels = createTarget(
    target.type === 'value' ? { ...target, learn: 'level' } : target,
    data.compiled.targetScope,
  );
  const {
    days,
    values: [outcomes],
  } = levels.outcomes(new FeatureView(new Map([[target.of, column]]), date), [undefined]);
  const rows = Array.from(days, (day, row) => {
    const cell = cellOn(column, day);
    return {
      terms: readTerms(target, column, cell),
      move: errorScale(target).forward(outcomes[row]) - startingPoint(target, column, cell),
    };
  }).filter(({ terms, move }) => Number.isFinite(move) && terms.every(Number.isFinite));
  if (rows.length < FEWEST_ROWS) return undefined;

  const moves = Float64Array.from(rows, ({ move }) => move);
  const raw = rows[0].terms.map((_, term) => Float64Array.from(rows, ({ terms }) => terms[term]));
  const scalers = raw.map((values, term) =>
    fitScaler(values, { by: 'mean', clip: term === 0 ? undefined : CHANGE_CLIP }),
  );
  const scaled = raw.map((values, term) => values.map((value) => scale(scalers[term], value)));
  const independentRows = rows.length / overlap;
  const candidates = TERM_SETS.map((set) => {
    const fit = fitRidge(
      set.map((term) => scaled[term]),
      moves,
      L2,
    );
    const error = mean(
      moves.map(
        (move, row) =>
          (move -
            linearScore(
              fit,
              set.map((term) => scaled[term][row]),
            )) **
          2,
      ),
    );
    return { set, fit, criterion: independentRows * Math.log(error) + set.length * Math.log(independentRows) };
  });
  const { set, fit } = candidates.reduce((best, next) => (next.criterion < best.criterion ? next : best));
  return (terms) =>
    linearScore(
      fit,
      set.map((term) => scale(scalers[term], terms[term])),
    );
}
