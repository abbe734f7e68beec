import { formatDay, type Scores } from '@leadline/domain';
import { mean, spearman } from '@leadline/evaluation';
import {
  gather,
  lossCurves,
  mapValues,
  readableRows,
  type NetworkSettings,
  type TrainingSet,
} from '@leadline/strategy';
import { misfit, type Protocol } from './protocol';
import { findModels, isWithin, predictAll, unsplitRows, wholeSample, type Span } from './whole-sample';

type Split = 'training' | 'validation' | 'test';

const SPLITS: Record<Split, Span> = {
  training: ['1999-01-07', '2012-01-01'],
  validation: ['2012-01-02', '2014-01-01'],
  test: ['2014-01-02', '2016-01-01'],
};
/** The study holds out two years of seventeen, twice. */
const HELD_OUT_SHARE = 2 / 17;
const FEWEST_DAYS = 60;

const NETWORK = {
  type: 'lstm',
  hidden: [8, 8],
  shared: false,
  head: 'ordinal',
  thresholdWeights: 'top',
  classWeights: 'equal',
  decode: 'count',
  epochs: 100,
  batchSize: 32,
  learningRate: 0.01,
  plateau: { patience: 10, factor: 0.1, minimum: 0.0001 },
  patience: undefined,
  seeds: 1,
} satisfies Partial<NetworkSettings>;

interface Notes {
  days: Int32Array;
  splits: Record<string, Int32Array>;
  warnings: string[];
}

export const ordinalRanking: Protocol<Notes> = {
  about: {
    source: 'QuantDare, a post that ranks indices by the ordinal regression of Cao, Mirjalili and Raschka',
    claim:
      'One LSTM for each index predicts its rank, with typical accuracies from 60% to over 80%. It has no baseline.',
    metric: 'thresholdAccuracy',
    claimed: null,
    peeks: [
      {
        name: 'no gap between splits',
        description: "The targets of each split's last days are made of the next split's returns.",
      },
    ],
  },

  prepare(material) {
    const { network } = findModels(material);
    if (network?.settings.target.type !== 'rank') throw misfit(material.setup, 'a network with a rank target');
    const settings = { ...network.settings, ...NETWORK };
    const { set: fromFill, days } = unsplitRows({ ...network, settings }, wholeSample(material, network.name).view);
    // The study measures returns from a day's own close, which is where the day before would have been filled.
    const set = { ...fromFill, targets: fromFill.targets.map((levels) => levels.map((_, row) => levels[row - 1])) };
    const rows = readableRows(set, settings, set.training).filter((row) =>
      set.targets.every((levels) => !Number.isNaN(levels[row])),
    );
    const dated = mapValues(SPLITS, (span) => {
      const isInside = isWithin(span);
      return rows.filter((row) => isInside(days[row]));
    });
    const isCovered = Object.values(dated).every(({ length }) => length >= FEWEST_DAYS);
    const splits = isCovered ? dated : splitInProportion(rows);
    const warnings = isCovered ? [] : ["the data does not cover the study's splits, so it is cut in their proportions"];
    const { training, validation } = splits;
    return {
      drafts: [{ set: { ...set, training, validation }, settings, trials: [] }],
      search: [],
      notes: { days, splits, warnings },
    };
  },

  conclude(_, { drafts: [{ set }], notes: { days, splits, warnings } }, [fit]) {
    const { test, training } = splits;
    const levelsOn = (rows: Int32Array): number[][] =>
      predictAll(fit, set, rows).map((day) => day.map((rank) => rank - 1));
    const constant = (expected: number[]): Scores =>
      computeScores(
        set,
        test,
        Array.from(test, () => expected),
      );
    const bySplit = mapValues(splits, (rows) => measureAccuracies(set, rows, levelsOn(rows)));
    return {
      from: formatDay(days[training[0]]),
      to: formatDay(days[test[test.length - 1]]),
      scores: computeScores(set, test, levelsOn(test)),
      comparisons: {
        'middle rank': constant(set.assets.map(() => (set.assets.length - 1) / 2)),
        'past mean rank': constant(set.targets.map((targets) => mean(gather([targets], training)))),
      },
      warnings,
      exhibits: {
        accuracyByAsset: set.assets.map((asset = '', at) => ({
          asset,
          ...mapValues(bySplit, (accuracies) => mean(accuracies.map((day) => day[at]))),
        })),
        lossCurves: lossCurves(fit),
      },
    };
  },
};

function splitInProportion(rows: Int32Array): Record<Split, Int32Array> {
  const held = Math.ceil(rows.length * HELD_OUT_SHARE);
  return { training: rows.slice(0, -2 * held), validation: rows.slice(-2 * held, -held), test: rows.slice(-held) };
}

/** By day, then by asset: the share of the thresholds on whose right side the level fell. */
function measureAccuracies({ targets }: TrainingSet, rows: Int32Array, levels: number[][]): number[][] {
  return levels.map((day, at) =>
    day.map((level, asset) => 1 - Math.abs(Math.round(level) - targets[asset][rows[at]]) / (day.length - 1)),
  );
}

function computeScores(set: TrainingSet, rows: Int32Array, levels: number[][]): Scores {
  const actual = (at: number): number[] => set.targets.map((targets) => targets[rows[at]]);
  return {
    thresholdAccuracy: mean(measureAccuracies(set, rows, levels).flat()),
    rankIc: mean(levels.map((day, at) => spearman(day, actual(at)))),
  };
}
