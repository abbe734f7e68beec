import type { Day, Decision, DecisionOf, Exhibit, Scores } from '@leadline/domain';
import type { EdgeTest, Simulation } from '@leadline/evaluation';
import type { PointInTimeData } from '../point-in-time-data';
import type { Prediction } from '../predictions';
import type { MarketView } from '../trading/market';
import type { Unfit } from '../unfit';
import type { Choices } from './allocation/tobin';
import type { ScoredDecision } from './decisions';
import type { SignalRule, SignalSettings } from './schema';

/** What a strategy that trades has earned. */
export interface TradingResult {
  /** The profit of each day or trade in time order, after costs and above cash. The profit test reads these. */
  profits: ArrayLike<number>;
  /** How many consecutive profits share one outcome. It is 1 for daily results. */
  overlap: number;
  /** The daily results behind the profits, for exports. */
  simulation?: Simulation;
  /** The same trades in one day of each lot, where the scores are in that unit. */
  inDayLots?: () => Simulation;
}

/** The score on which the edge is judged, with its value for each outcome. */
interface Contest extends Omit<EdgeTest, 'variants'> {
  /** Its key in `scores`. */
  score: string;
  /** The date of each value: its decision's, or for daily returns the close's. */
  dates: ArrayLike<Day>;
  /** What each decision was scored against, as one number or as one for each asset. */
  actual?: ArrayLike<number | Record<string, number>>;
}

/** How decisions turned out. */
export interface Scoring {
  scores: Scores;
  baselines: Record<string, Scores>;
  contest: Contest;
  /** Present when the signal trades. It must then make a profit to be proven. */
  trading?: TradingResult;
  exhibits(): Record<string, Exhibit>;
}

/** A kind of signal, set up for one strategy and its data. */
export interface SignalHandler<Made extends Decision = Decision> {
  /** Gives one decision for each prediction, in date order. None may depend on a later one. */
  decide(predictions: Prediction[]): (Made | Unfit)[];
  /** Scores one or more decisions in date order, which may skip dates. Gives nothing while no outcome is known. */
  score(decisions: ScoredDecision<Made>[]): Scoring | undefined;
  /** Present where the signal has a wealth that other strategies can hold. Follows the decisions on those closes. */
  trade?: (decisions: ScoredDecision<Made>[], view: MarketView) => Simulation;
}

export interface SignalContext {
  data: PointInTimeData;
  /** An allocation's portfolios, where they have been solved already. */
  portfolios?: Choices;
}

/** Each kind is a folder: `schema.ts` has its settings, `rule.ts` decides, `score.ts` scores and `index.ts` joins them. */
export type SignalKind<Type extends SignalRule['type']> = (
  settings: SignalSettings<Type>,
  context: SignalContext,
) => SignalHandler<DecisionOf<Type>> | Promise<SignalHandler<DecisionOf<Type>>>;
