import type { Frequency } from './calendar';

/** How a release date came about: the source's own, period end plus the lag, or the day that a change arrived. */
export const BASES = ['source', 'estimated', 'arrival'] as const;

export const DEFAULT_LAG: Record<Frequency, number> = { daily: 0, weekly: 7, monthly: 45, quarterly: 60, annual: 180 };

/** One period, with room for holidays and late releases. */
export const DEFAULT_STALE_AFTER: Record<Frequency, number> = {
  daily: 14,
  weekly: 28,
  monthly: 100,
  quarterly: 200,
  annual: 550,
};

export interface SeriesInfo {
  name: string;
  feed: string;
  frequency: Frequency;
  /** Days. */
  lag: number;
  /** Days. */
  staleAfter: number;
  simulated: boolean;
}

export interface SeriesSummary extends SeriesInfo {
  description: string | null;
  periods: number;
  first: string;
  last: string;
  lastRelease: string;
  /** Rows that changed a value already released. */
  revisions: number;
  trueVintages: boolean;
  /** The last day on which the newest value may be acted on. */
  freshUntil: string;
  stale: boolean;
}

export interface SeriesView extends SeriesInfo {
  asOf: string;
  observations: { period: string; value: number; releasedOn: string; estimated: boolean }[];
}
