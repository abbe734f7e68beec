import {
  DEFAULT_STALE_AFTER,
  differencesBetween,
  parseDay,
  periodStart,
  type Day,
  type Decision,
  type Frequency,
} from '@leadline/domain';
import { countUpTo, ESTIMATED, RowWriter, SOURCE, type Arrival, type Histories, type History } from '@leadline/series';
import { compileStrategy } from '../compiled-strategy';
import { checkPointInTime } from '../record/provenance';
import { createData, decide, type WalkForward } from '../record/walk-forward';
import { FREQUENCY_OF } from '../schema-parts';
import { decisionDays } from '../signals/decisions';
import { computeWealth } from '../trading/wealth';
import type { Unfit } from '../unfit';
import { DECISION_NUMBERS } from './look-through';
import { readOutput, WEALTH } from './outputs';
import { seriesName } from './resolve';

/** What a strategy gives to those that read it. Releases are its own dates, which a reader's cutoff may put off. */
export interface StrategySeries {
  histories: History[];
  /** Where its wealth is read, the decisions that the series `DECISION_NUMBERS` refers to. */
  decisions: Decision[];
  /** Why its last date has no decision. */
  lastGap?: Unfit;
}

export interface SeriesSources {
  /** The walk whose rows are the decisions as they stood at their cutoffs. */
  walk: WalkForward;
  /** Where inputs were corrected: the walk over the corrected readings, and how each date's last correction came. */
  corrected?: { walk: WalkForward; arrivals: ReadonlyMap<Day, Arrival>; asTheyCame: Histories };
}

/** Turns a strategy's walk-forward decisions into series. A correction of a decision is a later row, as in a feed's series. */
export async function makeStrategySeries(
  { walk, corrected }: SeriesSources,
  outputs: string[],
  until: Day,
): Promise<StrategySeries> {
  const { setup, histories } = walk;
  const { name, decide: schedule } = setup.strategy;
  const { data, decisions, missed } = await decide(walk, -Infinity);
  const { isPointInTime } = checkPointInTime(data, decisions, walk.terms?.revised);
  const corrections = corrected ? (await decide(corrected.walk, -Infinity)).decisions : [];
  const ownRows = new Map(decisions.map((decision) => [decision.asOf, decision]));
  const rows = [
    ...decisions.map((decision) => ({ decision, date: parseDay(decision.asOf), arrival: undefined })),
    ...corrections.flatMap((decision) => {
      const date = parseDay(decision.asOf);
      const arrival = corrected?.arrivals.get(date);
      return arrival && differencesBetween(ownRows.get(decision.asOf), decision).length > 0
        ? { decision, date, arrival }
        : [];
    }),
  ].sort((a, b) => a.date - b.date);

  const simulated = compileStrategy(setup).inputSeries.some((series) => histories.get(series)?.simulated);
  const toHistory = (output: string, frequency: Frequency, writer: RowWriter): History => ({
    name: seriesName({ strategy: name, output }),
    feed: '',
    frequency,
    lag: 0,
    staleAfter: DEFAULT_STALE_AFTER[frequency],
    simulated,
    ...writer.finish(),
  });
  // A decision made on what was known at the time is as good as a true vintage, and any other is not.
  const basisOf = (decision: Decision): number => (isPointInTime(decision) ? SOURCE : ESTIMATED);
  const tabulate = (output: string, read: (decision: Decision, at: number) => number): History => {
    const frequency = FREQUENCY_OF[schedule.every];
    const writer = new RowWriter(rows.length);
    rows.forEach(({ decision, date, arrival }, at) =>
      writer.add(periodStart(date, frequency), date, read(decision, at), basisOf(decision), arrival),
    );
    return toHistory(output, frequency, writer);
  };

  const made = outputs
    .filter((output) => output !== WEALTH)
    .map((output) => tabulate(output, (decision) => readOutput(setup, decision, output)));
  const lastGap = missed.find(([date]) => date === walk.dates.at(-1)?.at(-1))?.[1];
  if (!outputs.includes(WEALTH)) return { histories: made, decisions: [], lastGap };

  // Each day's wealth was reported from the prices as they came, so no correction moves it.
  const prices = createData({ ...walk, histories: corrected?.asTheyCame ?? histories }, until);
  const { periods = [], values = [], known = [] } = (await computeWealth(prices, decisions)) ?? {};
  const [wealth, decidedOn] = [new RowWriter(periods.length), decisionDays(decisions)];
  periods.forEach((day, row) =>
    wealth.add(day, known[row], values[row], basisOf(decisions[countUpTo(decidedOn, day - 1) - 1])),
  );
  return {
    histories: [...made, toHistory(WEALTH, 'daily', wealth), tabulate(DECISION_NUMBERS, (_, at) => at)],
    decisions: rows.map(({ decision }) => decision),
    lastGap,
  };
}
