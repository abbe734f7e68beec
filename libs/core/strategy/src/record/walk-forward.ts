import { formatDay, parseDay, type Day, type Decision, type Gap } from '@leadline/domain';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { predictSignal } from '../graph/signal-input';
import type { ModelWalk } from '../graph/walk';
import { PointInTimeData } from '../point-in-time-data';
import type { Prediction, Predictions } from '../predictions';
import { dateOnOrAfter } from '../schedule';
import type { Choices } from '../signals/allocation/tobin';
import type { SignalHandler } from '../signals/kind';
import { createSignalHandler } from '../signals/registry';
import { isUnfit, unfit, type Unfit } from '../unfit';
import { lookThroughUpstream } from '../upstream/look-through';

/** What the store and the feeds say about a strategy. It bears on the verdict, and never on a decision. */
export interface VerdictTerms {
  /** The distinct definitions that have been scored on the same question, this one included. */
  variantsTried: number;
  /** The feeds' `revised` settings, by series. */
  revised: Partial<Record<string, boolean>>;
}

/** A date's decision as it stood at its cutoff, or why there was none. */
export type OwnRow = Decision | Unfit;

/** A run's predictions and the data behind them. */
export interface WalkForward extends ModelWalk {
  /** An allocation's portfolios, where they have been solved already. */
  portfolios?: Choices;
  terms?: VerdictTerms;
  /** By the name of each strategy whose wealth is read. */
  upstreamDecisions?: ReadonlyMap<string, Decision[]>;
  /** For the dates whose inputs were later corrected. The walk runs over the corrected readings, and reports these. */
  ownRows?: ReadonlyMap<Day, OwnRow>;
}

export interface Decided {
  data: PointInTimeData;
  rule: SignalHandler;
  portfolios?: Choices;
  predictions: Prediction[];
  decisions: Decision[];
  missed: Predictions['missed'];
}

export function createData(
  { setup, histories, upstreamDecisions = new Map() }: WalkForward,
  knownBy: Day,
): PointInTimeData {
  return new PointInTimeData(
    setup,
    histories,
    knownBy,
    lookThroughUpstream(setup, histories, knownBy, upstreamDecisions),
  );
}

/** Backtests and live runs both decide through this. Scores will see what was known by `knownBy`. */
export async function decide(walk: WalkForward, knownBy: Day): Promise<Decided> {
  const { portfolios } = walk;
  const data = createData(walk, knownBy);
  const rule = await createSignalHandler({ data, portfolios });
  const { made: predictions, missed } = predictSignal(walk);
  const rows = new Map<Day, OwnRow>([
    ...missed,
    ...rule.decide(predictions).map((row, at): [Day, OwnRow] => [predictions[at].date, row]),
    ...(walk.ownRows ?? []),
  ]);
  const decided: Decided = { data, rule, portfolios, predictions, decisions: [], missed: [] };
  for (const [date, row] of [...rows].sort(([a], [b]) => a - b)) {
    if (isUnfit(row)) decided.missed.push([date, row]);
    else decided.decisions.push(row);
  }
  return decided;
}

/** The row of the date at which a walk ends. */
export function findLastRow({ decisions, missed }: Decided, date: Day): OwnRow {
  const decision = decisions.at(-1);
  if (decision && parseDay(decision.asOf) === date) return decision;
  return missed.at(-1)?.[1] ?? unfit('no decision was made');
}

export async function decideOwnRow(walk: WalkForward, date: Day): Promise<OwnRow> {
  return findLastRow(await decide(walk, -Infinity), date);
}

export async function makeDecisions(walk: WalkForward): Promise<Decision[]> {
  return (await decide(walk, -Infinity)).decisions;
}

export function findGaps({ strategy }: ResolvedStrategy, missed: Decided['missed']): Gap[] {
  const gaps: Gap[] = [];
  missed.forEach(([date, { reason }], at) => {
    const open = gaps.at(-1);
    const continues = open?.reason === reason && dateOnOrAfter(strategy.decide.every, missed[at - 1][0] + 1) === date;
    if (continues) Object.assign(open, { to: formatDay(date), dates: open.dates + 1 });
    else gaps.push({ from: formatDay(date), to: formatDay(date), dates: 1, reason });
  });
  return gaps;
}

/** How many variants the verdict allows for. A reader allows for no fewer than any strategy that it reads. */
export function countVariants({ setup, terms }: WalkForward): number {
  return Math.max(
    ...[setup, ...(setup.upstream ?? [])].map(({ strategy }) => strategy.evaluate.variants),
    terms?.variantsTried ?? 1,
  );
}

/** Whether any series behind the decisions or their scores is simulated. */
export function isSimulated({ setup, histories }: Pick<WalkForward, 'setup' | 'histories'>): boolean {
  return compileStrategy(setup).allSeries.some((name) => histories.get(name)?.simulated);
}
