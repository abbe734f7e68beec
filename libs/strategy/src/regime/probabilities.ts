import type { Day } from '@leadline/domain';
import { filter, smooth } from '@leadline/hmm';
import { columnOf, shareAcrossDates, type Column } from '@leadline/series';
import { framesFor, View, type FeatureSet } from '../features';
import { REGIME } from '../program';
import type { RegimeFit } from './fit';
import { observationsOf, regimeTable, stepOf } from './table';

export function stateInput(state: string): string {
  return `${REGIME}.${state}`;
}

/** Each state's probability by period. Smoothed ones use later rows, so only charts may show them. */
export function stateColumns(
  { encoding, states, hmm }: RegimeFit,
  view: View,
  kind: 'filtered' | 'smoothed',
): Column[] {
  const table = regimeTable(view, encoding.inputs, encoding.start);
  const observations = observationsOf(table, encoding);
  let probabilities: Float64Array = new Float64Array();
  if (observations.rows > 0)
    probabilities =
      kind === 'filtered' ? filter(hmm.model, observations).probabilities : smooth(hmm.model, observations);
  return states.map((_, state) => {
    const values = new Float64Array(table.periods.length).map(
      (__, row) => probabilities[stepOf(table, row) * states.length + state],
    );
    return columnOf(table, table.periods, values, table.known);
  });
}

/** A view for each date, with the regime's filtered probabilities among its columns. */
export function viewsOn(features: Pick<FeatureSet, 'frames'>, dates: Day[], regime?: RegimeFit): View[] {
  return framesFor(features, dates).flatMap(({ dates: served, value: { columns } }) => {
    if (!regime) return served.map((date) => new View(columns, date));
    const shared = shareAcrossDates(served, (date) => {
      const filtered = stateColumns(regime, new View(columns, date), 'filtered');
      const named = regime.states.map((state, at) => [stateInput(state), filtered[at]] as const);
      return { stableFrom: filtered[0].stableFrom, columns: new Map([...columns, ...named]) };
    });
    return shared.flatMap((group) => group.dates.map((date) => new View(group.value.columns, date)));
  });
}
