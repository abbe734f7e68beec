import { formatDay, Refusal, type Day, type Explanation } from '@leadline/domain';
import { asOf, cellOf, valueOn, type Column, type Histories, type History } from '@leadline/series';
import { computeFeatures, View } from '../features';
import { predictOn, type Fits, type Prediction } from '../predictions';
import { programOf, type Setup } from '../program';
import { mapViews, viewsOn } from '../regime/probabilities';
import { isUnfit, orUnfit } from '../unfit';

/** A decision date, and the models in force on it. */
export interface Moment extends Fits {
  date: Day;
}

/**
 * Splits the move since the previous decision. An input's effect is how much of the move goes away
 * when that input alone is put back as it was, under today's models.
 */
export function explain(setup: Setup, histories: Histories, now: Moment, before?: Moment): Omit<Explanation, 'signal'> {
  const viewOn = (date: Day): View => viewsOn(computeFeatures(setup, histories, [date]), [date])[0];
  const current = viewOn(now.date);
  const prediction = ask(setup, current, now);
  if (!prediction) throw new Refusal(`the models give no answer for ${formatDay(now.date)}`);
  const { measure, read } = measureOf(setup, prediction);
  const value = read(prediction);
  const earlier = before && viewOn(before.date);
  const previousValue = earlier ? read(ask(setup, earlier, before)) : NaN;

  const program = programOf(setup);
  const asset = setup.strategy.signal.type === 'ranking' ? leaderOf(prediction) : undefined;
  const inputs = program.modelColumns
    .filter((name) => program.features.has(name))
    .map((name) => {
      const restored = earlier && read(ask(setup, withEarlier(current, earlier, name), now));
      return {
        name,
        value: orNull(valueOn(current.column(name, asset), now.date)),
        previousValue: earlier ? orNull(valueOn(earlier.column(name, asset), earlier.date)) : null,
        effect: value - (restored ?? value) || 0,
      };
    });
  const refitEffect = (earlier && read(ask(setup, earlier, now)) - previousValue) || 0;
  return {
    measure,
    asOf: formatDay(now.date),
    previousAsOf: before ? formatDay(before.date) : null,
    value,
    previousValue: orNull(previousValue),
    inputs: inputs.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)),
    refitEffect,
    jointEffect: inputs.reduce((left, { effect }) => left - effect, value - previousValue - refitEffect) || 0,
    releases: before
      ? program.inputSeries.flatMap((name) => releasesOf(histories.get(name), before.date, now.date))
      : [],
  };
}

const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

function ask(setup: Setup, { columns, date }: View, { regime, network }: Fits): Prediction | undefined {
  if (isUnfit(regime) || isUnfit(network)) return undefined;
  const [prediction] = mapViews({ columns, dates: [date] }, regime, (view) =>
    orUnfit(() => predictOn(setup, view, regime, network)),
  );
  return isUnfit(prediction) ? undefined : prediction;
}

/** The view with one feature, for every asset, as it stood earlier and never stale. */
function withEarlier(current: View, earlier: View, name: string): View {
  const keys = [...current.columns.keys()].filter((key) => key === name || key.startsWith(`${name}[`));
  const restored = keys.map((key): [string, Column] => [key, { ...earlier.column(key), shelfLife: Infinity }]);
  return new View(new Map([...current.columns, ...restored]), current.date);
}

function leaderOf({ names, values }: Prediction): string {
  return names[values.indexOf(Math.max(...values))];
}

function measureOf(
  { strategy: { signal } }: Setup,
  latest: Prediction,
): { measure: string; read: (prediction?: Prediction) => number } {
  const named = (name: string) => (prediction?: Prediction) =>
    prediction?.values[prediction.names.indexOf(name)] ?? NaN;
  if (signal.type === 'ranking') return { measure: `score of ${leaderOf(latest)}`, read: named(leaderOf(latest)) };
  if ('state' in signal && signal.state !== undefined)
    return { measure: `probability of ${signal.state}`, read: named(signal.state) };
  return {
    measure: signal.type === 'position' ? 'expected profit of a short' : 'probability',
    read: (prediction) => prediction?.values[0] ?? NaN,
  };
}

function releasesOf(history: History | undefined, from: Day, to: Day): Explanation['releases'] {
  if (!history) return [];
  const [before, after] = [asOf(history, from), asOf(history, to)];
  const counts = { series: history.name, newPeriods: 0, revisedPeriods: 0 };
  after.periods.forEach((period, cell) => {
    const earlier = cellOf(before, period);
    if (earlier < 0) counts.newPeriods++;
    else if (before.values[earlier] !== after.values[cell]) counts.revisedPeriods++;
  });
  return counts.newPeriods + counts.revisedPeriods > 0 ? [counts] : [];
}
