import { firstDayOf, formatDay, seededRandom, type Day, type Scores } from '@leadline/domain';
import { mean, mse } from '@leadline/evaluation';
import { countUpTo, type Column } from '@leadline/series';
import { correlation, deriveSeed, gather, mapValues, selectInputs } from '@leadline/strategy';
import { misfit, type Protocol } from './protocol';
import { findModels, isWithin, predictAll, unsplitRows, wholeSample, type Span } from './whole-sample';

const SAMPLE: Span = ['2005-01-04', '2009-03-13'];
const FEWEST_DAYS = 250;
const [TRAINING_SHARE, VALIDATION_SHARE] = [0.6, 0.15];

interface Notes {
  days: Int32Array;
  /** Rows, ascending. */
  sample: Int32Array;
  test: Int32Array;
  warnings: string[];
}

export const ffa: Protocol<Notes> = {
  about: {
    source:
      'Lyridis, Zacharioudakis, Iordanis and Daleziou (2013), "Freight-Forward Agreement Time series Modelling Based on Artificial Neural Network Models"',
    claim: 'A modular network picks the right side of the next-quarter FFA on 85% of test days.',
    metric: 'hitRate',
    claimed: 0.85,
    peeks: [
      { name: 'interpolation', description: "A day between two monthly values is given part of the later one's." },
      {
        name: 'whole-sample selection',
        description: 'Inputs are kept by their correlation with the target on all days, test days included.',
      },
      {
        name: 'random split',
        description: 'Test days lie between training days that settle on the same quarter, and so share their outcome.',
      },
    ],
  },

  prepare(material) {
    const { network: model } = findModels(material);
    if (model?.settings.target.type !== 'settlement')
      throw misfit(material.setup, 'a network with a settlement target');
    const network = model.settings;
    const { view } = wholeSample(material, model.name);
    const { set: live, days } = unsplitRows(model, view);
    const isStudied = isWithin(SAMPLE);
    const studied = live.training.filter((row) => isStudied(days[row]));
    const sample = studied.length >= FEWEST_DAYS ? studied : live.training;
    const warnings =
      sample === studied ? [] : [`the data does not cover the study's ${SAMPLE.join(' to ')}, so all of it is used`];

    const inputs = new Map([...live.inputs.keys()].map((name) => [name, [interpolate(view.column(name), days)]]));
    const kept = selectInputs({ ...live, inputs, training: sample }, network.select);
    const { test, ...parts } = splitAtRandom(sample, deriveSeed(model, 0, 'split'));
    return {
      drafts: [{ set: { ...live, inputs, ...parts }, settings: { ...network, inputs: kept }, trials: [] }],
      search: model.search,
      notes: { days, sample, test, warnings },
    };
  },

  conclude(_, { drafts: [{ set, settings }], notes: { days, sample, test, warnings } }, [fit]) {
    const [profits] = set.targets;
    const scoresOn = (rows: Int32Array, predicted: number[]): Scores => ({
      hitRate: mean(predicted.map((profit, at) => Number(profit > 0 === profits[rows[at]] > 0))),
      mse: mse(predicted, gather([profits], rows)),
    });
    const splits = mapValues({ training: set.training, validation: set.validation, test }, (rows) => ({
      rows,
      predicted: predictAll(fit, set, rows).flat(),
    }));
    const everyTestDay = (predict: (row: number) => number): Scores => scoresOn(test, Array.from(test, predict));
    const meanProfit = mean(gather([profits], set.training));
    return {
      from: formatDay(days[sample[0]]),
      to: formatDay(days[sample[sample.length - 1]]),
      scores: scoresOn(test, splits.test.predicted),
      comparisons: {
        'copy the nearest training day': everyTestDay((row) => profits[nearest(set.training, row)]),
        'the training mean': everyTestDay(() => meanProfit),
      },
      warnings,
      exhibits: {
        inputs: [...set.inputs].map(([input, columns]) => ({
          input,
          correlation: correlation(gather(columns, sample), gather([profits], sample)),
          passedFilter: settings.inputs.includes(input),
          chosen: fit.settings.inputs.includes(input),
        })),
        search: fit.trials.map((trial) => ({ ...trial, hitRate: trial.hitRate ?? null })),
        splits: Object.entries(splits).map(([split, { rows, predicted }]) => ({
          split,
          days: rows.length,
          ...scoresOn(rows, predicted),
        })),
        shortProfits: Object.entries(splits)
          .flatMap(([split, { rows, predicted }]) =>
            Array.from(rows, (row, at) => ({
              date: formatDay(days[row]),
              split,
              predicted: predicted[at],
              realised: profits[row],
            })),
          )
          .sort((a, b) => a.date.localeCompare(b.date)),
      },
    };
  },
};

/** Straight lines between the values, each placed on its period's first day; level beyond the ends. */
export function interpolate(
  { periods, values, frequency }: Pick<Column, 'periods' | 'values' | 'frequency'>,
  days: ArrayLike<Day>,
): Float64Array {
  const knots = periods.map((period) => firstDayOf(period, frequency));
  return Float64Array.from(days, (day) => {
    const next = countUpTo(knots, day);
    if (next === 0 || next === knots.length) return values[Math.max(0, next - 1)];
    const share = (day - knots[next - 1]) / (knots[next] - knots[next - 1]);
    return values[next - 1] + share * (values[next] - values[next - 1]);
  });
}

function splitAtRandom(rows: Int32Array, seed: number): Record<'training' | 'validation' | 'test', Int32Array> {
  const random = seededRandom(seed);
  const lots = Array.from(rows, (row) => ({ row, lot: random.uniform() })).sort((a, b) => a.lot - b.lot);
  const part = (from: number, to: number): Int32Array =>
    Int32Array.from(lots.slice(Math.round(from * rows.length), Math.round(to * rows.length)), ({ row }) => row).sort();
  return {
    training: part(0, TRAINING_SHARE),
    validation: part(TRAINING_SHARE, TRAINING_SHARE + VALIDATION_SHARE),
    test: part(TRAINING_SHARE + VALIDATION_SHARE, 1),
  };
}

function nearest(ascending: Int32Array, row: number): number {
  const next = countUpTo(ascending, row);
  const [before, after] = [ascending[Math.max(0, next - 1)], ascending[Math.min(next, ascending.length - 1)]];
  return row - before <= after - row ? before : after;
}
