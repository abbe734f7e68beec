import { mean } from '@leadline/evaluation';
import type { Observations } from '@leadline/hmm';
import { align, countUpTo, type Table } from '@leadline/series';
import type { FeatureView } from '../../feature-view';
import { findBin, fitScaler, presentIn, quantileEdges, scale, type Scaler } from '../scaling';
import type { RegimeSettings } from './schema';

/** How features become a regime model's observations. It belongs to the fit. */
export interface RegimeEncoding {
  inputs: string[];
  /** The first period of the model's history. */
  start: number;
  scalers: Scaler[];
  combine: boolean;
  /** For a categorical model. */
  edges?: number[];
}

export function regimeTable(view: FeatureView, inputs: string[], start: number): Table {
  const table = align(
    inputs.map((input) => view.column(input)),
    'any',
  );
  const skip = countUpTo(table.periods, start - 1);
  const { periods, known, columns } = table;
  return {
    ...table,
    periods: periods.subarray(skip),
    known: known.subarray(skip),
    columns: columns.map((column) => column.subarray(skip)),
  };
}

export function fitEncoding(table: Table, inputs: string[], settings: RegimeSettings): RegimeEncoding {
  const scalers = table.columns.map((column) => fitScaler(column, settings.scale));
  const encoding = { inputs, start: table.periods[0], scalers, combine: settings.combine === 'mean' };
  if (settings.emission !== 'categorical') return encoding;
  return { ...encoding, edges: quantileEdges(encodeObservations(table, encoding).values, settings.bins) };
}

/** A period with no input still takes a step of the chain, except between daily observations. */
export function chainStep({ frequency, periods }: Table, row: number): number {
  return frequency === 'daily' ? row : periods[row] - periods[0];
}

export function encodeObservations(table: Table, { inputs, scalers, combine, edges }: RegimeEncoding): Observations {
  const rows = table.periods.length === 0 ? 0 : chainStep(table, table.periods.length - 1) + 1;
  const columns = combine ? 1 : inputs.length;
  const values = new Float64Array(rows * columns).fill(NaN);
  const scaled = new Float64Array(inputs.length);
  for (let row = 0; row < table.periods.length; row++) {
    for (let input = 0; input < inputs.length; input++)
      scaled[input] = scale(scalers[input], table.columns[input][row]);
    if (combine) values[chainStep(table, row)] = mean(presentIn(scaled));
    else values.set(scaled, chainStep(table, row) * columns);
  }
  return {
    rows,
    columns,
    values: edges ? values.map((value) => findBin(edges, value)) : values,
    names: combine ? ['the mean of the inputs'] : inputs,
  };
}
