import { lastDayOf, periodIndex, type Day, type Frequency } from '@leadline/domain';
import { makeColumn, type Column } from '@leadline/series';
import { columnKey } from '../feature-view';
import { stateOutput, type Model } from '../models/model';
import type { Prediction } from '../predictions';

/** Values by decision date, as a column whose cells are known from those dates and stand for `shelfLife` days more. */
export function decisionColumn(dates: Day[], values: Float64Array, frequency: Frequency, shelfLife: number): Column {
  const periods = Int32Array.from(dates, (date) => periodIndex(date, frequency));
  return makeColumn({ frequency, lag: 0, shelfLife, stableFrom: -Infinity }, periods, values, Int32Array.from(dates));
}

/** The most days from one decision to the next. */
export function daysBetweenDecisions(frequency: Frequency): number {
  return frequency === 'daily' ? 3 : lastDayOf(1, frequency) - lastDayOf(0, frequency) + 3;
}

/** Each output of a model's predictions, by `columnKey` and then by prediction. NaN is missing. */
export function tabulateOutputs(
  { name, perAsset }: Model,
  predictions: (Prediction | undefined)[],
): Map<string, Float64Array> {
  const table = new Map<string, Float64Array>();
  predictions.forEach((prediction, row) =>
    prediction?.values.forEach((value, at) => {
      const part = prediction.names.at(at);
      const key = perAsset || part === undefined ? columnKey(name, part) : stateOutput(name, part);
      const values = table.get(key) ?? new Float64Array(predictions.length).fill(NaN);
      table.set(key, values);
      values[row] = value;
    }),
  );
  return table;
}
