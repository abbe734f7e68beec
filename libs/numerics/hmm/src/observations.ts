import { Refusal } from '@leadline/domain';
import { tabulate } from './matrix';
import type { Observations } from './types';

/** Products of two values, divided by a variance, must stay within a double's range. */
const LARGEST_VALUE = 1e60;
const MAX_SAMPLE_ROWS = 4096;

export function columnName({ names }: Observations, column: number): string {
  return names ? `"${names[column]}"` : `column ${column + 1}`;
}

export function checkObservations(data: Observations): void {
  const { values, rows, columns } = data;
  if (rows < 1 || columns < 1) throw new Refusal('There are no observations.');
  if (values.length !== rows * columns) {
    throw new Refusal(`${rows} rows of ${columns} columns need ${rows * columns} values, not ${values.length}.`);
  }
  for (let cell = 0; cell < values.length; cell++) {
    if (Math.abs(values[cell]) > LARGEST_VALUE) {
      const place = `Row ${Math.floor(cell / columns) + 1} of ${columnName(data, cell % columns)}`;
      throw new Refusal(`${place} is ${values[cell]}, which is too large to model.`);
    }
  }
}

export function firstRows(data: Observations, rows: number): Observations {
  return { ...data, rows, values: data.values.subarray(0, rows * data.columns) };
}

/** A column's values, without the missing ones. */
export function presentValues({ values, rows, columns }: Observations, column: number): Float64Array {
  const present = new Float64Array(rows);
  let count = 0;
  for (let cell = column; cell < values.length; cell += columns) {
    if (!Number.isNaN(values[cell])) present[count++] = values[cell];
  }
  return present.subarray(0, count);
}

export function countPresent({ values, rows, columns }: Observations): { rows: number; cells: number } {
  const present = { rows: 0, cells: 0 };
  for (let row = 0; row < rows; row++) {
    const before = present.cells;
    for (let column = 0; column < columns; column++) if (!Number.isNaN(values[row * columns + column])) present.cells++;
    if (present.cells > before) present.rows++;
  }
  return present;
}

/** Where each column lies and how widely it varies. A fit works in these units, so that the data's own do not matter. */
export interface Frame {
  centres: number[];
  scales: number[];
}

/** Medians and median absolute deviations, which one wild row cannot move. Refuses a column that does not vary. */
export function robustFrame(data: Observations): Frame {
  const frames = tabulate(data.columns, (column) => {
    const present = presentValues(data, column);
    const name = columnName(data, column);
    if (present.length === 0) throw new Refusal(`There are no values in ${name}. Leave it out.`);
    const sample = thin(present).sort();
    const centre = sample[sample.length >> 1];
    let meanDeviation = 0;
    for (const value of present) meanDeviation += Math.abs(value - centre) / present.length;
    if (meanDeviation <= Math.max(1e-13 * Math.abs(centre), 1 / LARGEST_VALUE)) {
      throw new Refusal(
        `The values of ${name} are constant (${centre}), so they say nothing of regimes. Leave it out.`,
      );
    }
    const deviation = 1.4826 * medianDeviation(sample);
    return { centre, scale: deviation > 1e-9 * meanDeviation ? deviation : meanDeviation };
  });
  return { centres: frames.map(({ centre }) => centre), scales: frames.map(({ scale }) => scale) };
}

/** A copy of no more than so many of the values. */
export function thin(values: Float64Array, most = MAX_SAMPLE_ROWS): Float64Array {
  if (values.length <= most) return values.slice();
  return new Float64Array(sampleIndices(values.length, most).map((index) => values[index]));
}

/** All of them, or for long data a sample, spread by the golden ratio so as not to fall in step with a season. */
export function sampleIndices(length: number, most = MAX_SAMPLE_ROWS): number[] {
  if (length <= most) return tabulate(length, (index) => index);
  return tabulate(most, (index) => {
    const golden = index * 0.6180339887;
    return Math.floor(((index + golden - Math.floor(golden)) * length) / most);
  });
}

/** Widens a window around the median until it holds half of the sorted values. */
function medianDeviation(sorted: Float64Array): number {
  const middle = sorted.length >> 1;
  let deviation = 0;
  for (let below = middle - 1, above = middle + 1; above - below - 1 <= middle;) {
    const down = below >= 0 ? sorted[middle] - sorted[below] : Infinity;
    const up = above < sorted.length ? sorted[above] - sorted[middle] : Infinity;
    deviation = Math.min(down, up);
    if (down < up) below--;
    else above++;
  }
  return deviation;
}

export function standardise(data: Observations, { centres, scales }: Frame): Observations {
  const { rows, columns } = data;
  const values = new Float64Array(rows * columns);
  for (let cell = 0; cell < values.length;) {
    for (let column = 0; column < columns; column++, cell++) {
      values[cell] = (data.values[cell] - centres[column]) / scales[column];
    }
  }
  return { ...data, values };
}

/** The frame that undoes this one. */
export function inverseFrame({ centres, scales }: Frame): Frame {
  return {
    centres: centres.map((centre, column) => -centre / scales[column]),
    scales: scales.map((scale) => 1 / scale),
  };
}
