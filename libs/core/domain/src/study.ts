import type { Exhibit, Scores } from './backtest';

/** A study's own protocol, run on the workspace's data. It reads the future, so none of it is a track record. */
export interface Study {
  strategy: string;
  protocol: string;
  source: string;
  claim: string;
  /** The key in `scores`, and in a backtest's, that the claim is about. */
  metric: string;
  /** Null where the study gives no single figure. */
  claimed: number | null;
  peeks: { name: string; description: string }[];
  simulated: boolean;
  /** The first and last period of the sample. */
  from: string;
  to: string;
  scores: Scores;
  /** Naive rules and variations of the protocol, on the same rows. */
  comparisons: Record<string, Scores>;
  warnings: string[];
  exhibits: Record<string, Exhibit>;
}
