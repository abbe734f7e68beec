import { filter, smooth } from '@leadline/hmm';
import { makeColumn, type Column } from '@leadline/series';
import type { FeatureView } from '../../feature-view';
import type { RegimeFit } from './fit';
import { encodeObservations, regimeTable, chainStep } from './table';

/** Each state's probability by period. Smoothed ones use later rows, so only charts may show them. */
export function stateColumns(
  { encoding, states, hmm }: RegimeFit,
  view: FeatureView,
  kind: 'filtered' | 'smoothed',
): Column[] {
  const table = regimeTable(view, encoding.inputs, encoding.start);
  const observations = encodeObservations(table, encoding);
  let probabilities: Float64Array = new Float64Array();
  if (observations.rows > 0)
    probabilities =
      kind === 'filtered' ? filter(hmm.model, observations).probabilities : smooth(hmm.model, observations);
  return states.map((_, state) => {
    const values = new Float64Array(table.periods.length).map(
      (__, row) => probabilities[chainStep(table, row) * states.length + state],
    );
    return makeColumn(table, table.periods, values, table.known);
  });
}
