import { firstDayOf, formatDay, parseDay, periodIndex, type Day, type Decision, type Exhibit } from '@leadline/domain';
import { findCell, EMPTY_COLUMN } from '@leadline/series';
import { computeFeatures } from '../features';
import { ModelViews } from '../graph/model-views';
import type { RegimeFit } from '../models/regime/fit';
import { stateColumns } from '../models/regime/probabilities';
import { modelKind } from '../models/registry';
import type { PointInTimeData } from '../point-in-time-data';
import type { Fits } from '../predictions';
import { firstOfEachPeriod } from '../signals/decisions';
import { isUnfit, type Unfit } from '../unfit';
import type { WalkForward } from './walk-forward';

/** What the last refit learned. */
export function modelExhibits(
  walk: WalkForward,
  data: PointInTimeData,
  decisions: Decision[],
  fits: Fits,
): Record<string, Exhibit> {
  const { models, source } = data.compiled;
  const exhibits: Record<string, Exhibit> = {};
  for (const model of new Set([...source.models, ...models])) {
    const fit = fits.get(model.name);
    if (!fit || isUnfit(fit)) continue;
    for (const [name, rows] of Object.entries(modelKind(model.settings).exhibits?.(model, fit) ?? {})) {
      // Rows that name their model share a table. Of the others, the signal's own model has the plain name.
      if (!Object.hasOwn(exhibits, name)) exhibits[name] = rows;
      else if (rows.every((row) => 'model' in row)) exhibits[name].push(...rows);
      else exhibits[`${name}.${model.name}`] = rows;
    }
  }
  const history = threeHistories(walk, data, decisions, fits);
  return { ...exhibits, ...(history && { history }) };
}

/** The probability as it was called at the time, filtered with the last parameters, and smoothed with hindsight. */
function threeHistories(
  { setup, histories, outputs }: WalkForward,
  { hindsight, compiled }: PointInTimeData,
  decisions: Decision[],
  fits: Fits,
): Exhibit | undefined {
  const { signal, evaluate } = setup.strategy;
  if (signal.type !== 'regime' || decisions.length === 0) return undefined;
  const { state } = signal;
  const reference = evaluate.reference === undefined ? EMPTY_COLUMN : hindsight.series(evaluate.reference);
  const calls = new Map(
    firstOfEachPeriod(decisions).flatMap((decision) =>
      decision.type === 'regime' ? [[decision.period, decision]] : [],
    ),
  );

  const describe = (day: Day): Exhibit[number] => {
    const call = calls.get(formatDay(day));
    return {
      period: formatDay(day),
      asCalled: call?.probabilities[state] ?? null,
      called: call ? call.state === state : null,
      filtered: null,
      smoothed: null,
      reference: reference.values[findCell(reference, periodIndex(day, reference.frequency))] ?? null,
    };
  };

  const { model } = compiled.source;
  const fit = model?.settings.type === 'regime' ? (fits.get(model.name) as RegimeFit | Unfit | undefined) : undefined;
  // Only a regime model can be run again over the past.
  if (!model || !fit || isUnfit(fit)) return [...calls.keys()].map((period) => describe(parseDay(period)));
  const date = parseDay(decisions[decisions.length - 1].asOf);
  const views = new ModelViews(computeFeatures(setup, histories, [date]), outputs);
  const [view] = views.map(model, fits, [date], (each) => each);
  const [filtered, smoothed] = (['filtered', 'smoothed'] as const).map(
    (kind) => stateColumns(fit, view, kind)[fit.states.indexOf(state)],
  );
  return Array.from(filtered.periods, (index, cell) => ({
    ...describe(firstDayOf(index, filtered.frequency)),
    filtered: filtered.values[cell],
    smoothed: smoothed.values[cell],
  })).filter((_, cell) => firstDayOf(filtered.periods[cell], filtered.frequency) >= parseDay(decisions[0].period));
}
