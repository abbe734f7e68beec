import { formatDay, Refusal, type Day, type Explanation } from '@leadline/domain';
import { valueOn, type Histories, type History } from '@leadline/series';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import type { FeatureView } from '../feature-view';
import { computeFeatures } from '../features';
import { mapViews, viewsOn } from '../models/regime/probabilities';
import { predictOn, type Fits, type Prediction } from '../predictions';
import { isUnfit, orUnfit } from '../unfit';
import { newsOf, type News } from './news';

/** A decision date, with the data and the models that it had. */
export interface DecisionState extends Fits {
  date: Day;
  histories: Histories;
}

type Read = (prediction?: Prediction) => number;
type Effects = Pick<Explanation, 'releases' | 'revisionEffect' | 'refitEffect'>;

/** Each cause costs two predictions over every series, so more assets than this count as one cause. */
const MOST_ASSETS_APART = 12;

/** Splits the move between two decisions into causes that add up to it. `docs/record.md` has the method. */
export function explain(
  setup: ResolvedStrategy,
  now: DecisionState,
  before?: DecisionState,
): Omit<Explanation, 'signal'> {
  const current = viewOf(setup, now);
  const prediction = ask(setup, current, now);
  if (!prediction) throw new Refusal(`the models give no answer for ${formatDay(now.date)}`);
  const { measure, read } = measureOf(setup, prediction);
  const value = read(prediction);
  const earlier = before && viewOf(setup, before);
  const previousValue = earlier ? read(ask(setup, earlier, before)) : NaN;
  const { releases, revisionEffect, refitEffect } =
    before && !Number.isNaN(previousValue)
      ? effectsOf(setup, now, before, read, previousValue)
      : { releases: [], revisionEffect: 0, refitEffect: 0 };

  const compiled = compileStrategy(setup);
  const asset = setup.strategy.signal.type === 'ranking' ? leaderOf(prediction) : undefined;
  const valueIn = (view: FeatureView | undefined, name: string): number | null =>
    view ? orNull(valueOn(view.column(name, asset), view.date)) : null;
  const explained = releases.reduce((sum, { effect }) => sum + effect, revisionEffect + refitEffect);
  const rest = value - previousValue - explained;
  return {
    measure,
    asOf: formatDay(now.date),
    previousAsOf: before ? formatDay(before.date) : null,
    value,
    previousValue: orNull(previousValue),
    releases,
    revisionEffect,
    refitEffect,
    // What is left by rounding alone is no cause.
    timeEffect: Math.abs(rest) > 1e-12 * (Math.abs(value) + Math.abs(previousValue)) ? rest : 0,
    inputs: compiled.modelColumns
      .filter((name) => compiled.features.has(name))
      .map((name) => ({ name, value: valueIn(current, name), previousValue: valueIn(earlier, name) })),
  };
}

function effectsOf(
  setup: ResolvedStrategy,
  now: DecisionState,
  before: DecisionState,
  read: Read,
  previousValue: number,
): Effects {
  const news = compileStrategy(setup).modelSeries.flatMap((name) => {
    const history = now.histories.get(name);
    return history ? newsOf(before.histories.get(name), before.date, history, now.date) : [];
  });
  const valueOf = (histories: Histories, fits: Fits): number =>
    read(ask(setup, viewOf(setup, { date: now.date, histories }), fits));
  /** Today's answer from the earlier models. Where they have none, nothing has moved yet. */
  const valueWith = (choose: (each: News) => History, otherwise: number): number =>
    orNull(valueOf(new Map(news.map((each) => [each.series, choose(each)])), before)) ?? otherwise;

  // Revisions come first, since a new period may be in a new base year.
  const unrevised = valueWith((each) => each.unrevised, previousValue);
  const revised = valueWith((each) => each.revised, unrevised);
  const causes = causesOf(setup, news);
  const releases = new Map(causes.map((cause) => [cause, 0]));
  const arriving = causes.filter(({ newPeriods }) => newPeriods > 0);
  // Series do not act alone, so each takes the mean of its effects in two opposite orders of arrival.
  for (const order of [arriving, arriving.toReversed()]) {
    const arrived = new Set<News>();
    let last = revised;
    for (const cause of order) {
      for (const member of cause.members) arrived.add(member);
      const next = valueWith((each) => (arrived.has(each) ? each.whole : each.revised), last);
      releases.set(cause, (releases.get(cause) ?? 0) + (next - last) / 2);
      last = next;
    }
  }
  return {
    releases: [...releases]
      .map(([{ members, ...cause }, effect]) => ({ ...cause, effect }))
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)),
    revisionEffect: revised - unrevised,
    refitEffect: valueOf(now.histories, now) - valueOf(now.histories, before) || 0,
  };
}

type Cause = Pick<News, 'series' | 'newPeriods' | 'revisedPeriods'> & { members: News[] };

function causesOf({ assets }: ResolvedStrategy, news: News[]): Cause[] {
  const causeOf = (series: string, members: News[]): Cause => ({
    series,
    newPeriods: members.reduce((sum, { newPeriods }) => sum + newPeriods, 0),
    revisedPeriods: members.reduce((sum, { revisedPeriods }) => sum + revisedPeriods, 0),
    members,
  });
  const together = assets.length > MOST_ASSETS_APART ? news.filter(({ series }) => assets.includes(series)) : [];
  return [
    ...news.filter((each) => !together.includes(each)).map((each) => causeOf(each.series, [each])),
    causeOf(`${together.length} assets`, together),
  ].filter(({ newPeriods, revisedPeriods }) => newPeriods + revisedPeriods > 0);
}

const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

function viewOf(setup: ResolvedStrategy, { histories, date }: DecisionState): FeatureView {
  return viewsOn(computeFeatures(setup, histories, [date]), [date])[0];
}

function ask(
  setup: ResolvedStrategy,
  { columns, date }: FeatureView,
  { regime, network }: Fits,
): Prediction | undefined {
  if (isUnfit(regime) || isUnfit(network)) return undefined;
  const [prediction] = mapViews({ columns, dates: [date] }, regime, (view) =>
    orUnfit(() => predictOn(setup, view, regime, network)),
  );
  return isUnfit(prediction) ? undefined : prediction;
}

function leaderOf({ names, values }: Prediction): string {
  return names[values.indexOf(Math.max(...values))];
}

function measureOf({ strategy: { signal } }: ResolvedStrategy, latest: Prediction): { measure: string; read: Read } {
  const named =
    (name: string): Read =>
    (prediction) =>
      prediction?.values[prediction.names.indexOf(name)] ?? NaN;
  if (signal.type === 'ranking') return { measure: `score of ${leaderOf(latest)}`, read: named(leaderOf(latest)) };
  if ('state' in signal && signal.state !== undefined)
    return { measure: `probability of ${signal.state}`, read: named(signal.state) };
  return {
    measure: signal.type === 'position' ? 'expected profit of a short' : 'probability',
    read: (prediction) => prediction?.values[0] ?? NaN,
  };
}
