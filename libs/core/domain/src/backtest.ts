import type { Decision, Edge, EdgeTest } from './signal';

/** Null where the outcomes so far leave a metric undefined. */
export type Scores = Record<string, number | null>;

/** Scheduled dates in a row that have no decision. */
export interface Gap {
  from: string;
  to: string;
  dates: number;
  reason: string;
}

/** Rows for a table or a chart. */
export type Exhibit = Record<string, string | number | boolean | null>[];

export interface Scorecard {
  scores: Scores;
  baselines: Record<string, Scores>;
  edge: Edge;
  /** Null until an outcome is known. */
  edgeTest: EdgeTest | null;
}

export interface Backtest extends Scorecard {
  strategy: string;
  simulated: boolean;
  decisions: Decision[];
  gaps: Gap[];
  refits: number;
  /** Of the inputs behind the decisions, the share dated by their source's own vintages. */
  trueVintageShare: number;
  /** The edge metric of each ensemble member alone. */
  seedSpread: number[];
  /** The same scores for signals that were published on time. */
  live: (Scorecard & { signals: number }) | null;
  warnings: string[];
  exhibits: Record<string, Exhibit>;
}
