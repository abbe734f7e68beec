import type { Day } from '@leadline/domain';
import { filter, smooth } from '@leadline/hmm';
import { columnOf, shareAcrossDates, type Column } from '@leadline/series';
import { REGIME } from '../../compiled-strategy';
import { FeatureView } from '../../feature-view';
import { mapFrames, type FeatureFrame, type FeatureSet } from '../../features';
import type { RegimeFit } from './fit';
import { observationsOf, regimeTable, stepOf } from './table';

export function stateInput(state: string): string {
  return `${REGIME}.${state}`;
}

/** Each state's probability by period. Smoothed ones use later rows, so only charts may show them. */
export function stateColumns(
  { encoding, states, hmm }: RegimeFit,
  view: FeatureView,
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

/** What `use` makes of each date's view, which has the regime's filtered probabilities among its columns. */
export function mapViews<Result>(
  { columns, dates }: FeatureFrame,
  regime: RegimeFit | undefined,
  use: (view: FeatureView) => Result,
): Result[] {
  if (!regime) return dates.map((date) => use(new FeatureView(columns, date)));
  return shareAcrossDates(
    dates,
    (date) => {
      const filtered = stateColumns(regime, new FeatureView(columns, date), 'filtered');
      const named = regime.states.map((state, at) => [stateInput(state), filtered[at]] as const);
      return { stableFrom: filtered[0].stableFrom, columns: new Map([...columns, ...named]) };
    },
    (shared, served) => served.map((date) => use(new FeatureView(shared.columns, date))),
  );
}

export function viewsOn(features: FeatureSet, dates: Day[], regime?: RegimeFit): FeatureView[] {
  return mapFrames(features, dates, (frame) => mapViews(frame, regime, (view) => view));
}
