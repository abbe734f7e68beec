import {
  firstDayOf,
  formatDay,
  lastDayOf,
  periodIndex,
  seededRandom,
  type Day,
  type Exhibit,
  type Random,
  type Scores,
} from '@leadline/domain';
import { accuracy, auc, mean } from '@leadline/evaluation';
import { filter, fitHmm, sequentialTest, viterbi, type HmmFit, type HmmModel, type Observations } from '@leadline/hmm';
import { countUpTo, Snapshot, type Column } from '@leadline/series';
import {
  findBin,
  CompiledStrategy,
  deriveSeed,
  gather,
  ownerOf,
  quantileEdges,
  stateNames,
  stateOutput,
  type NetworkSettings,
  type RegimeSettings,
  type TrainingSet,
} from '@leadline/strategy';
import { misfit, type Material, type Protocol } from './protocol';
import { findModels, isWithin, predictAll, type Span } from './whole-sample';

const SAMPLE: Span = ['1947-01-01', '2016-12-31'];
const TEST_PERIODS: Span[] = [
  ['2000-01-01', '2002-12-31'],
  ['2003-01-01', '2004-12-31'],
  ['2010-01-01', '2012-12-31'],
];
const SEEDS = 10;

type Columns = [name: string, values: Float64Array][];

/** One row for each period that has a period on both sides. */
interface Rows {
  /** The first day of the period that the row predicts. */
  predicts: Day[];
  centredDifferences: Float64Array;
  inputs: Columns;
  targets: Float64Array;
}

interface Notes {
  predicts: Day[];
  test: Int32Array;
  /** The drafts go seed by seed, and within a seed by these. */
  sizes: number[][];
  hmmChoice: Exhibit;
}

export const gdpPortfolio: Protocol<Notes> = {
  about: {
    source:
      'Novikov and Valiev (2018), "Hidden Markov models and neural networks in formation of investment portfolio"',
    claim: "An HMM and a perceptron tell whether next quarter's growth is at or below its mean, with 73% accuracy.",
    metric: 'accuracy',
    claimed: 0.7333,
    peeks: [
      {
        name: 'centred difference',
        description: "The HMM reads (next quarter's growth - last quarter's) / 2, which holds the answer.",
      },
      {
        name: 'whole-sample bins and mean',
        description: 'The quantile bins, and the mean that defines the target, come from all the revised data.',
      },
      {
        name: 'Viterbi states',
        description: "The HMM is fitted to all quarters, and each one's state uses later ones.",
      },
      { name: 'training on later years', description: 'The network learns from quarters after those it is tested on.' },
      { name: 'choosing on the test periods', description: 'The hidden size is the one with the best test accuracy.' },
    ],
  },

  prepare(material) {
    const models = findModels(material);
    const [regime, network] = [models.regime, models.network?.settings];
    if (!regime || network?.target.type !== 'next')
      throw misfit(material.setup, 'a regime block and a network whose target has type: next');
    const { predicts, centredDifferences, inputs, targets } = buildRows(
      material,
      network,
      network.target.of,
      regime.name,
    );
    const rows = Int32Array.from(predicts.keys());
    const isTested = (row: number): boolean => TEST_PERIODS.some((span) => isWithin(span)(predicts[row]));
    const [test, training] = [rows.filter(isTested), rows.filter((row) => !isTested(row))];
    if (test.length === 0 || training.length < network.minimumRows)
      throw misfit(
        material.setup,
        `data for its test periods (2000-2004, 2010-2012) and ${network.minimumRows} more rows`,
      );

    const values = binned(centredDifferences, regime.settings.bins);
    const observations = { values, rows: rows.length, columns: 1 };
    const sizes = models.network?.search.find(({ hidden }) => hidden)?.hidden ?? [network.hidden];
    const choices = Array.from({ length: SEEDS }, (_, seed) =>
      chooseHmm(observations, regime.settings, seededRandom(deriveSeed(regime, seed))),
    );
    const drafts = choices.flatMap(({ fit }) => {
      const states = indicators(
        viterbi(fit.model, observations),
        stateNames(regime.settings).map((state) => stateOutput(regime.name, state)),
      );
      const columns = new Map([...states, ...inputs].map(([name, column]) => [name, [column]]));
      const set: TrainingSet = {
        refit: material.date,
        assets: [undefined],
        inputs: columns,
        optional: [],
        outcome: 'binary',
        targets: [targets],
        firstRow: 0,
        training,
        validation: new Int32Array(),
      };
      const settings = { ...network, inputs: [...columns.keys()], bins: {}, seeds: 1 };
      return sizes.map((hidden) => ({ set, settings: { ...settings, hidden }, trials: [] }));
    });
    const hmmChoice = choices.map(({ report }, seed) => ({ seed: seed + 1, ...report }));
    return { drafts, search: [], notes: { predicts, test, sizes, hmmChoice } };
  },

  conclude(_, { drafts, notes: { predicts, test, sizes, hmmChoice } }, fits) {
    const outcomes = gather(drafts[0].set.targets, test);
    const trials = fits.map((fit, at) => {
      const probabilities = predictAll(fit, drafts[at].set, test).flat();
      const size = sizes[at % sizes.length].join(' x ');
      return { size, probabilities, accuracy: accuracy(probabilities, outcomes), auc: auc(probabilities, outcomes) };
    });
    const winners = hmmChoice.map((__, seed) =>
      trials
        .slice(seed * sizes.length, (seed + 1) * sizes.length)
        .reduce((best, trial) => (trial.accuracy > best.accuracy ? trial : best)),
    );
    const meanScores = (some: typeof trials): Scores => ({
      accuracy: mean(some.map((trial) => trial.accuracy)),
      auc: mean(some.map((trial) => trial.auc)),
    });
    const ranked = winners.toSorted((a, b) => a.accuracy - b.accuracy);
    return {
      from: formatDay(predicts[0]),
      to: formatDay(predicts[predicts.length - 1]),
      scores: meanScores(winners),
      comparisons: {
        'best seed': meanScores(ranked.slice(-1)),
        'worst seed': meanScores(ranked.slice(0, 1)),
        'hidden size not chosen': meanScores(trials),
        'always yes': { accuracy: mean(outcomes), auc: 0.5 },
      },
      warnings: [],
      exhibits: {
        seeds: hmmChoice.map((choice, seed) => ({
          ...choice,
          hidden: winners[seed].size,
          accuracy: winners[seed].accuracy,
        })),
        hiddenSizes: trials
          .slice(0, sizes.length)
          .map(({ size }) => ({ hidden: size, ...meanScores(trials.filter((trial) => trial.size === size)) })),
        forecasts: Array.from(test, (row, at) => ({
          period: formatDay(predicts[row]),
          probability: mean(winners.map(({ probabilities }) => probabilities[at])),
          outcome: outcomes[at],
        })),
      },
    };
  },
};

/** Growth is what the target's comparison has on its left: `growth` in `growth <= expanding_mean(growth)`. */
function buildRows(
  { setup, histories, date }: Material,
  network: NetworkSettings,
  target: string,
  regime: string,
): Rows {
  const compiled = new CompiledStrategy(setup.strategy);
  const comparison = compiled.features.get(target);
  if (comparison?.kind !== 'call' || comparison.operands.length !== 2)
    throw misfit(setup, `${target} to compare growth with its mean, as in growth <= expanding_mean(growth)`);
  const snapshot = new Snapshot(histories, compiled, date);
  const { periods, values: growth, frequency } = snapshot.column(comparison.operands[0]);
  const isStudied = isWithin(SAMPLE);
  const studied = [...periods.keys()].filter((cell) => isStudied(firstDayOf(periods[cell], frequency)));
  const meanGrowth = mean(studied.map((cell) => growth[cell]));
  const cells = studied.slice(1, -1).filter((cell) => periods[cell + 1] - periods[cell - 1] === 2);
  const isSlow = (ahead: number): Float64Array =>
    Float64Array.from(cells, (cell) => Number(growth[cell + ahead] <= meanGrowth));

  const inputs = network.inputs.flatMap((name): Columns => {
    if (ownerOf(name) === regime) return [];
    if (name === target) return [[name, isSlow(0)]];
    const column = snapshot.column({ kind: 'name', name });
    const values = Float64Array.from(cells, (cell) => latestBy(column, lastDayOf(periods[cell], frequency)));
    if (!Object.hasOwn(network.bins, name)) return [[name, values]];
    const bins = Array.from({ length: network.bins[name] }, (_, bin) => `${name} bin ${bin + 1}`);
    return indicators(binned(values, bins.length), bins);
  });
  return {
    predicts: cells.map((cell) => firstDayOf(periods[cell + 1], frequency)),
    centredDifferences: Float64Array.from(cells, (cell) => (growth[cell + 1] - growth[cell - 1]) / 2),
    inputs,
    targets: isSlow(1),
  };
}

/** The value for the period that holds the day, whenever it was released. */
function latestBy({ periods, values, frequency }: Column, day: Day): number {
  return values[countUpTo(periods, periodIndex(day, frequency)) - 1] ?? NaN;
}

function binned(values: Float64Array, bins: number): Float64Array {
  const edges = quantileEdges(values, bins);
  return values.map((value) => findBin(edges, value));
}

function indicators(codes: ArrayLike<number>, names: string[]): Columns {
  return names.map((name, code) => [name, Float64Array.from(codes, (each) => Number(each === code))]);
}

/** Baum-Welch is the null hypothesis. The study's two programs each climb from a random start of their own. */
function chooseHmm(
  observations: Observations,
  settings: RegimeSettings,
  random: Random,
): { fit: HmmFit; report: Exhibit[number] } {
  const states = stateNames(settings).length;
  const [plain, scaled] = [false, true].map((accelerate) => {
    const from = [randomStart(states, settings.bins, random)];
    const options = { states, symbols: settings.bins, accelerate, from };
    return fitHmm(observations, { ...options, emission: 'categorical', start: 'estimated' });
  });
  const [first, second] = [plain, scaled].map(({ model }) => filter(model, observations).predictive);
  const { winner, rows } = sequentialTest(first, second);
  return {
    fit: winner === 'second' ? scaled : plain,
    report: {
      plainLikelihood: plain.logLikelihood,
      scaledLikelihood: scaled.logLikelihood,
      chosen: winner === 'second' ? 'scaled EM' : 'Baum-Welch',
      decidedAfter: winner === 'undecided' ? null : rows,
    },
  };
}

function randomStart(states: number, symbols: number, random: Random): HmmModel {
  const distribution = (size: number): number[] => {
    const weights = Array.from({ length: size }, () => 1 - random.uniform());
    return weights.map((weight) => weight / (mean(weights) * size));
  };
  const byState = (size: number): number[][] => Array.from({ length: states }, () => distribution(size));
  return {
    kind: 'categorical',
    initial: distribution(states),
    transitions: byState(states),
    symbolProbabilities: byState(symbols),
  };
}
