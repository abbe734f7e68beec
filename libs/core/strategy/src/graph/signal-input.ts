import { Refusal, Waiting, type Day } from '@leadline/domain';
import { ASSET, namesIn, type Expression } from '@leadline/series';
import { compileStrategy } from '../compiled-strategy';
import { FeatureView } from '../feature-view';
import { modelKind } from '../models/registry';
import { PointInTimeData } from '../point-in-time-data';
import type { Fits, Prediction, Predictions } from '../predictions';
import { dateOnOrAfter } from '../schedule';
import { signalNeeds } from '../signals/needs';
import { isOverdue } from '../targets/asset-prices';
import type { Question } from '../targets/kind';
import { createTarget, targetColumns, targetKind, type Target } from '../targets/registry';
import { isUnfit, orUnfit, unfit, type Unfit } from '../unfit';
import { tabulateOutputs } from './output-columns';
import { evaluateWithOutputs, sampleTerms, type Sample } from './sampling';
import { findBlockedDates } from './staleness';
import { redoDate, type ModelWalk } from './walk';

/** The dates, with what each model that `signal.from` names said on each. */
interface Inputs {
  data: PointInTimeData;
  dates: Day[];
  said: (Prediction | undefined)[][];
}

/** Gives the prediction for the date at a position, or throws a `Refusal`. */
type Reader = (at: number) => Prediction;

/** Evaluates `signal.from` on each date of the walk. Every decision starts from this. */
export function predictSignal({ setup, histories, outputs, ...walk }: ModelWalk): Omit<Predictions, 'warnings'> {
  const dates = walk.dates.flat();
  const data = new PointInTimeData(setup, histories, -Infinity);
  const walks = data.compiled.source.models.map(({ name }) => outputs.get(name) ?? []);
  const said = walks.map((refits) => {
    const byDate = new Map(refits.flatMap(({ made }) => made.map((prediction) => [prediction.date, prediction])));
    return dates.map((date) => byDate.get(date));
  });
  const gaps = new Map([...walks.flat().flatMap(({ missed }) => missed), ...findBlockedDates(setup, histories, dates)]);

  const predictions: Omit<Predictions, 'warnings'> = { made: [], missed: [] };
  if (dates.length === 0) return predictions;
  const read = chooseReader({ data, dates, said });
  dates.forEach((date, at) => {
    const answer = gaps.get(date) ?? orUnfit(() => read(at));
    if (isUnfit(answer)) predictions.missed.push([date, answer]);
    else predictions.made.push(answer);
  });
  return predictions;
}

/** What `signal.from` gives on one date, from these fits and the walk's histories. */
export function predictDate(walk: ModelWalk, date: Day, fits: Fits): Prediction | Unfit {
  const redone = redoDate(walk, date, fits);
  const { made, missed } = predictSignal(
    compileStrategy(walk.setup).source.looksBack ? redone : { ...redone, dates: [[date]] },
  );
  const last = made.at(-1);
  return last?.date === date ? last : missed[missed.length - 1][1];
}

function chooseReader(inputs: Inputs): Reader {
  const { compiled, setup } = inputs.data;
  const { model } = compiled.source;
  const isReady = model && (modelKind(model.settings).states ?? (model.perAsset && 'target' in model.settings));
  if (!isReady) return signalNeeds(setup.strategy.signal).reads === 'assets' ? readAssets(inputs) : readNumber(inputs);
  return (at) => {
    const prediction = inputs.said[0][at];
    if (!prediction) throw new Refusal(`the model ${model.name} gave no answer`);
    return prediction;
  };
}

/** An expression's values for each of the assets, by date. */
function evaluate(
  { data, dates, said }: Inputs,
  expression: Expression,
  assets: (string | undefined)[],
): Pick<Sample, 'values'>[] {
  const { compiled } = data;
  const { model, models } = compiled.source;
  if (expression.kind === 'number')
    return assets.map(() => ({ values: new Float64Array(dates.length).fill(expression.value) }));
  if (!model && !namesIn(expression).some((name) => compiled.isOutput(name)))
    return sampleTerms(
      data,
      dates,
      assets.map((asset) => ({ expression, asset })),
    );
  const outputs = new Map(models.flatMap((each, at) => [...tabulateOutputs(each, said[at])]));
  return evaluateWithOutputs(data, dates, { expression, assets }, outputs).map((values) => ({ values }));
}

function readNumber(inputs: Inputs): Reader {
  const { data, dates, said } = inputs;
  const { signal } = data.setup.strategy;
  const { source, signalTarget } = data.compiled;
  const isProbability = signalNeeds(signal).reads === 'probability';
  const [{ expression }] = source.terms;
  const [{ values, periods }]: (Pick<Sample, 'values'> & Partial<Sample>)[] = evaluate(inputs, expression, [undefined]);
  // An expression may turn a forecast of any number into a probability, but a model's own output is one only for a 0/1 target.
  const mustBeBinary = isProbability && (signal.type === 'forecast' || source.model !== undefined);
  const questions = signalTarget && askQuestions(data, dates, signalTarget, mustBeBinary);

  return (at) => {
    const [date, value] = [dates[at], values[at]];
    const question = questions?.[at];
    if (isUnfit(question)) throw new Refusal(question.reason);
    if (Number.isNaN(value)) throw new Waiting('signal.from has no recent value');
    if (isProbability && (value < 0 || value > 1))
      throw new Refusal(
        'signal.from must be a probability, from 0 to 1. Divide a percentage by 100, or write a comparison',
      );
    const { period = periods?.[at] ?? said.at(0)?.[at]?.period ?? date, last } = question ?? {};
    const bySeed = (source.model && said[0][at]?.bySeed) ?? [];
    if (signal.type !== 'regime') return { date, period, last, names: [], values: [value], bySeed };
    const withRest = ([probability]: number[]): number[] => [probability, 1 - probability];
    return {
      date,
      period,
      names: [signal.state, signal.otherwise ?? ''],
      values: withRest([value]),
      bySeed: bySeed.map(withRest),
    };
  };
}

function askQuestions(
  data: PointInTimeData,
  dates: Day[],
  target: Target,
  mustBeBinary: boolean,
): (Question | Unfit)[] {
  const names = targetColumns(target);
  const handler = createTarget(target, data.compiled.targetScope);
  const notBinary = unfit(
    `the target ${names[0]} must be 0 or 1. Write it as a comparison, such as growth <= 0, or use an estimate signal`,
  );
  return data.onEachVintage(
    dates,
    (snapshot) => names.map((name) => snapshot.column({ kind: 'name', name })),
    (columns, served) => {
      const byName = new Map(names.map((name, at) => [name, columns[at]]));
      const stray = mustBeBinary ? columns[0].values.findIndex((value) => value !== 0 && value !== 1) : -1;
      return served.map((date) =>
        stray >= 0 && columns[0].known[stray] <= date
          ? notBinary
          : orUnfit(() => handler.question(new FeatureView(byName, date), [undefined], 1)),
      );
    },
  );
}

/** An asset takes part on the dates when it has a value and a fresh price. */
function readAssets(inputs: Inputs): Reader {
  const { data, dates } = inputs;
  const { source, signalTarget, assets: all } = data.compiled;
  const { signal, optional } = data.setup.strategy;
  const stranger = source.terms.find(({ asset }) => asset !== undefined && !all.includes(asset));
  if (stranger)
    throw new Refusal(`signal.from names ${stranger.asset ?? ''}, which is not one of the strategy's assets`);
  const assets = source.terms.flatMap(({ asset }) => asset ?? all);
  const samples = source.terms.flatMap(({ asset, expression }) =>
    evaluate(inputs, expression, asset === undefined ? assets : [asset]),
  );
  const prices = sampleTerms(
    data,
    dates,
    assets.map((asset) => ({ expression: { kind: 'name', name: ASSET }, asset })),
  );
  const fewest = (signal.type === 'ranking' && signalTarget && targetKind(signalTarget).fewestAssets) || 1;
  const lastCloses = findNewest(prices, dates.length, () => 0);
  const lastReleases = assets.some((asset) => optional.includes(asset))
    ? findNewest(prices, dates.length, ({ lag }) => lag)
    : [];
  const columns = samples.map(({ values }, asset) =>
    whereFresh(values, prices[asset], optional.includes(assets[asset]) ? lastReleases : undefined),
  );
  const blank = assets.map(() => NaN);

  return (at) => {
    let [names, values] = [assets, blank.slice()];
    let isComplete = true;
    for (let asset = 0; asset < values.length; asset++)
      if (Number.isNaN((values[asset] = columns[asset][at]))) isComplete = false;
    if (!isComplete) {
      names = assets.filter((_, asset) => !Number.isNaN(values[asset]));
      values = values.filter((value) => !Number.isNaN(value));
    }
    if (values.length < fewest)
      throw new Waiting(
        `too little history: signal.from has a value for ${fewest > 1 ? 'fewer than two assets' : 'no asset'}`,
      );
    return { date: dates[at], period: dateOnOrAfter('day', lastCloses[at] + 1), names, values, bySeed: [] };
  };
}

/** By date, the newest close of any asset, after a delay of that asset's own. */
function findNewest(prices: Sample[], dates: number, delay: (sample: Sample) => number): Float64Array {
  const newest = new Float64Array(dates).fill(-Infinity);
  for (const sample of prices) {
    const [{ periods }, days] = [sample, delay(sample)];
    for (let at = 0; at < dates; at++) if (periods[at] + days > newest[at]) newest[at] = periods[at] + days;
  }
  return newest;
}

/** Blanks the values, in place, where the asset has no price. Given the others' releases, an overdue price is none. */
function whereFresh(values: Float64Array, { periods, lag }: Sample, lastReleases?: ArrayLike<Day>): Float64Array {
  for (let at = 0; at < values.length; at++)
    if (Number.isNaN(periods[at]) || (lastReleases && isOverdue(periods[at], lastReleases[at] - lag))) values[at] = NaN;
  return values;
}
