import { formatDay, Refusal, type Day, type Explanation } from '@leadline/domain';
import { Snapshot, valueOn, type Histories, type History } from '@leadline/series';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { columnKey } from '../feature-view';
import { tabulateOutputs } from '../graph/output-columns';
import { predictDate } from '../graph/signal-input';
import { redoDate, type ModelWalk } from '../graph/walk';
import type { Fits, Prediction } from '../predictions';
import { signalNeeds } from '../signals/needs';
import { isUnfit } from '../unfit';
import { splitNews, type News } from './news';

/** A decision date, with the data and the models that it had. */
export interface DecisionState {
  date: Day;
  histories: Histories;
  fits: Fits;
}

type Read = (prediction?: Prediction) => number;
type Effects = Pick<Explanation, 'releases' | 'revisionEffect' | 'refitEffect'>;

/** Each cause costs two predictions over every series, so more assets than this count as one cause. */
const MOST_ASSETS_APART = 12;

/**
 * Splits the move between two decisions into causes that add up to it. `docs/record.md` has the method.
 * The walk gives the earlier predictions, for a model or an expression that reads them.
 */
export function explain(walk: ModelWalk, now: DecisionState, before?: DecisionState): Omit<Explanation, 'signal'> {
  const { setup } = walk;
  const prediction = ask(walk, now);
  if (!prediction) throw new Refusal(`the models give no answer for ${formatDay(now.date)}`);
  const { measure, asset, read } = chooseMeasure(setup, prediction);
  const value = read(prediction);
  const previousValue = before ? read(ask(walk, before)) : NaN;
  const { releases, revisionEffect, refitEffect } =
    before && !Number.isNaN(previousValue)
      ? splitMove(walk, now, before, read, previousValue)
      : { releases: [], revisionEffect: 0, refitEffect: 0 };

  const earlierInputs = before && readInputs(walk, before, asset);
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
    inputs: [...readInputs(walk, now, asset)].map(([name, current]) => ({
      name,
      value: orNull(current),
      previousValue: orNull(earlierInputs?.get(name) ?? NaN),
    })),
  };
}

/** The features that the signal rests on, and what the models between them and the signal said. */
function readInputs(walk: ModelWalk, { date, histories, fits }: DecisionState, asset?: string): Map<string, number> {
  const compiled = compileStrategy(walk.setup);
  const snapshot = new Snapshot(histories, compiled, date);
  const names = compiled.predictionColumns.filter(
    (name) => compiled.features.has(name) || compiled.leafInputs.includes(name),
  );
  const inputs = new Map(names.map((name) => [name, valueOn(snapshot.column({ kind: 'name', name }, asset), date)]));
  const { outputs } = redoDate({ ...walk, histories }, date, fits);
  for (const model of compiled.signalModels.filter((each) => each !== compiled.source.model)) {
    const table = tabulateOutputs(model, outputs.get(model.name)?.at(-1)?.made ?? []);
    if (model.perAsset) inputs.set(model.name, table.get(columnKey(model.name, asset))?.[0] ?? NaN);
    else for (const [name, [output]] of table) inputs.set(name, output);
  }
  return inputs;
}

function splitMove(
  walk: ModelWalk,
  now: DecisionState,
  before: DecisionState,
  read: Read,
  previousValue: number,
): Effects {
  const { setup } = walk;
  const compiled = compileStrategy(setup);
  const news = compiled.seriesBehind(compiled.predictionColumns).flatMap((name) => {
    const history = now.histories.get(name);
    return history ? splitNews(before.histories.get(name), before.date, history, now.date) : [];
  });
  const measureWith = (histories: Histories, fits: Fits): number =>
    read(ask(walk, { date: now.date, histories: new Map([...now.histories, ...histories]), fits }));
  /** Today's answer from the earlier models. Where they have none, nothing has moved yet. */
  const valueWith = (choose: (each: News) => History, otherwise: number): number =>
    orNull(measureWith(new Map(news.map((each) => [each.series, choose(each)])), before.fits)) ?? otherwise;

  // Revisions come first, since a new period may be in a new base year.
  const unrevised = valueWith((each) => each.unrevised, previousValue);
  const revised = valueWith((each) => each.revised, unrevised);
  const causes = groupCauses(setup, news);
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
    refitEffect: measureWith(now.histories, now.fits) - measureWith(now.histories, before.fits) || 0,
  };
}

type Cause = Pick<News, 'series' | 'newPeriods' | 'revisedPeriods'> & { members: News[] };

function groupCauses({ assets }: ResolvedStrategy, news: News[]): Cause[] {
  const toCause = (series: string, members: News[]): Cause => ({
    series,
    newPeriods: members.reduce((sum, { newPeriods }) => sum + newPeriods, 0),
    revisedPeriods: members.reduce((sum, { revisedPeriods }) => sum + revisedPeriods, 0),
    members,
  });
  const together = assets.length > MOST_ASSETS_APART ? news.filter(({ series }) => assets.includes(series)) : [];
  return [
    ...news.filter((each) => !together.includes(each)).map((each) => toCause(each.series, [each])),
    toCause(`${together.length} assets`, together),
  ].filter(({ newPeriods, revisedPeriods }) => newPeriods + revisedPeriods > 0);
}

const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

function ask(walk: ModelWalk, { date, histories, fits }: DecisionState): Prediction | undefined {
  const prediction = predictDate({ ...walk, histories }, date, fits);
  return isUnfit(prediction) ? undefined : prediction;
}

/** The one number that is explained. Among assets, it is that of the best ranked or the largest holding. */
function chooseMeasure(setup: ResolvedStrategy, latest: Prediction): { measure: string; asset?: string; read: Read } {
  const { signal } = setup.strategy;
  const named =
    (name: string): Read =>
    (prediction) =>
      prediction?.values[prediction.names.indexOf(name)] ?? NaN;
  const { reads, measure } = signalNeeds(signal);
  if (reads === 'assets') {
    const sizes = signal.type === 'ranking' ? latest.values : latest.values.map(Math.abs);
    const asset = latest.names[sizes.indexOf(Math.max(...sizes))];
    return { measure: `${measure} of ${asset}`, asset, read: named(asset) };
  }
  if ('state' in signal && signal.state !== undefined)
    return { measure: `${measure} of ${signal.state}`, read: named(signal.state) };
  return { measure, read: (prediction) => prediction?.values[0] ?? NaN };
}
