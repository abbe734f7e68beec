import { firstDayOf, lastDayOf, type Backtest, type Day, type Exhibit } from '@leadline/domain';
import { filter, firstRows, fitHmm, type Observations } from '@leadline/hmm';
import { findCell, countUpTo, lastRelease, type Table } from '@leadline/series';
import {
  compileStrategy,
  deriveSeed,
  toFitOptions,
  isUnfit,
  encodeObservations,
  OPTIONAL_INPUT_ROWS,
  orUnfit,
  presentIn,
  refitGroups,
  regimeTable,
  runBacktest,
  stateColumns,
  chainStep,
  type Prediction,
  type RegimeFit,
  type RegimeModel,
} from '@leadline/strategy';
import { misfit, type Findings, type Material, type Protocol } from './protocol';
import { findModels, wholeSample } from './whole-sample';

const PEEKS = [
  {
    name: 'whole-sample scaling',
    description: 'Inputs are normalised once, on all the data, before any "real-time" fit.',
  },
  {
    name: 'revised data, no delay',
    description: 'Each month is read in its latest revision, on the day that the month ends.',
  },
  { name: 'smoothing', description: 'The smoothed probability of a month uses every later month.' },
];

const steps: Omit<Protocol<null>, 'about'> = { prepare: () => ({ drafts: [], search: [], notes: null }), conclude };

export const freightTurningPoints: Protocol<null> = {
  ...steps,
  about: {
    source:
      'Convoy Science & Analytics, "Identifying freight market turning points in real-time with Hidden Markov Models"',
    claim: 'Its recessions mark falling trucking prices, and a long rise follows each. It gives no score.',
    metric: 'auc',
    claimed: null,
    peeks: [
      ...PEEKS,
      { name: 'choice of inputs', description: 'The best set of inputs is chosen on the history that is shown.' },
    ],
  },
};

export const chauvetPiger: Protocol<null> = {
  ...steps,
  about: {
    source: "Marcelle Chauvet and Jeremy Piger's recession probabilities, on which the freight study builds",
    claim: 'Four coincident indicators identify US turning points. The published probabilities are smoothed.',
    metric: 'auc',
    claimed: null,
    peeks: PEEKS,
  },
};

/** Each state's probability in one of the table's rows. */
type Reading = [row: number, probabilities: number[]];

async function conclude(material: Material): Promise<Findings> {
  const { setup, histories } = material;
  const { signal } = setup.strategy;
  const { regime: model } = findModels(material);
  const isRead = model && model.name === compileStrategy(setup).source.model?.name;
  const { view, regime } = isRead ? wholeSample(material, model.name) : {};
  if (signal.type !== 'regime' || !model || !view || !regime) throw misfit(setup, 'a regime block and a regime signal');

  const table = regimeTable(view, regime.encoding.inputs, regime.encoding.start);
  const realTime = refittedReadings(material, model, regime, table);
  if (realTime.length === 0) throw misfit(setup, 'data after decide.from');
  const columns = stateColumns(regime, view, 'smoothed');
  const smoothed = realTime.map(([row]): Reading => [
    row,
    columns.map((column) => column.values[findCell(column, table.periods[row])]),
  ]);

  const score = (readings: Reading[]): Promise<Backtest> => {
    const made = readings.map(([row, values]): Prediction => ({
      date: lastDayOf(table.periods[row], table.frequency),
      period: firstDayOf(table.periods[row], table.frequency),
      names: regime.states,
      values,
      bySeed: [],
    }));
    const outputs = new Map([[model.name, [{ made, missed: [], warnings: [] }]]]);
    // The study reads each month at its end, so no input counts as absent or stale.
    const unchecked = { ...setup, strategy: { ...setup.strategy, optional: compileStrategy(setup).inputSeries } };
    const walk = { setup: unchecked, histories, dates: [made.map(({ date }) => date)], outputs };
    return runBacktest(walk, { from: -Infinity, knownBy: lastReleaseDay(material), fits: new Map(), live: [] });
  };
  const [live, hindsight] = [await score(realTime), await score(smoothed)];
  const both = (name: string): Exhibit =>
    Object.entries({ 'real time': live, smoothed: hindsight }).flatMap(([probability, { exhibits }]) =>
      name in exhibits ? exhibits[name].map((row) => ({ probability, ...row })) : [],
    );
  return {
    from: live.decisions[0].period,
    to: live.decisions[live.decisions.length - 1].period,
    scores: hindsight.scores,
    comparisons: { "the study's real time": live.scores },
    warnings: live.warnings,
    exhibits: {
      history: buildHistory(live, hindsight, signal.state),
      episodes: both('episodes'),
      falseAlarms: both('falseAlarms'),
      watch: both('watch'),
    },
  };
}

/** A reference is released years after the inputs end. */
function lastReleaseDay({ histories }: Material): Day {
  return Math.max(...[...histories.values()].map(lastRelease));
}

/** The study's real time: refitted as the rows arrive, but on revised data that was scaled as a whole. */
function refittedReadings(
  { setup: { strategy }, date }: Material,
  model: RegimeModel,
  { encoding, states }: RegimeFit,
  table: Table,
): Reading[] {
  const { settings } = model;
  const ends = table.periods.map((period) => lastDayOf(period, table.frequency));
  return refitGroups(strategy, date).flatMap((dates) => {
    const rows = [...new Set(dates.map((day) => countUpTo(ends, day) - 1))].filter(
      (row) => row + 1 >= settings.minimumRows && ends[row] >= dates[0],
    );
    if (rows.length === 0) return [];
    const observations = observationsBegunBy(table, encoding, rows[0]);
    const upTo = (row: number): Observations => firstRows(observations, chainStep(table, row) + 1);
    const fit = orUnfit(() => ({ hmm: fitHmm(upTo(rows[0]), toFitOptions(settings, deriveSeed(model, dates[0]))) }));
    if (isUnfit(fit) || fit.hmm.status === 'degenerate') return [];
    const { probabilities } = filter(fit.hmm.model, upTo(rows[rows.length - 1]));
    return rows.map((row): Reading => [
      row,
      states.map((_, state) => probabilities[chainStep(table, row) * states.length + state]),
    ]);
  });
}

/** Without the optional inputs that had too short a history at the row. */
function observationsBegunBy(table: Table, encoding: RegimeFit['encoding'], row: number): Observations {
  const hasBegun = table.columns.map((column) => presentIn(column.subarray(0, row + 1)).length >= OPTIONAL_INPUT_ROWS);
  const begun = <Item>(items: Item[]): Item[] => items.filter((_, input) => hasBegun[input]);
  return encodeObservations(
    { ...table, columns: begun(table.columns) },
    { ...encoding, inputs: begun(encoding.inputs), scalers: begun(encoding.scalers) },
  );
}

function buildHistory(live: Backtest, hindsight: Backtest, state: string): Exhibit {
  return live.decisions.flatMap((decision, at) => {
    const smoothed = hindsight.decisions[at];
    if (decision.type !== 'regime' || smoothed.type !== 'regime') return [];
    return {
      period: decision.period,
      realTime: decision.probabilities[state],
      called: decision.state === state,
      smoothed: smoothed.probabilities[state],
      calledInHindsight: smoothed.state === state,
    };
  });
}
