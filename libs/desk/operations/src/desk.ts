import type {
  Admin,
  HealthDesk,
  LastRun,
  LedgerDesk,
  Pause,
  RunRequest,
  RunView,
  SeriesSummary,
  SeriesView,
  Signal,
  SignalPage,
  SignalQuery,
  STRATEGY_STATES,
  Upkeep,
} from '@leadline/domain';
import type { StrategyEntry } from '@leadline/strategy';

/** What a user can ask of Leadline, whether directly on a store or through a server's API. */
export interface Desk {
  readonly admin: Admin;
  readonly ledger: LedgerDesk;
  readonly upkeep: Upkeep;
  readonly health: HealthDesk;
  strategies(): Promise<StrategyEntry[]>;
  startRun(request: RunRequest): Promise<RunView>;
  run(id: string): Promise<RunView>;
  runs(): Promise<RunView[]>;
  cancelRun(id: string): Promise<RunView>;
  listSeries(): Promise<SeriesSummary[]>;
  series(name: string, asOf?: string): Promise<SeriesView>;
  signals(query: SignalQuery): Promise<SignalPage>;
  latestSignals(strategy?: string): Promise<Signal[]>;
  signal(id: string): Promise<Signal>;
}

export type StrategyView = StrategyEntry & {
  state: (typeof STRATEGY_STATES)[number];
  /** Why it is broken, paused, waiting, failed or retracted. */
  reason: string | null;
  /** The one with the latest decision date, even if it has expired or is retracted. */
  signal: Signal | null;
  /** The one for the decision date before that. */
  previous: Signal | null;
  expired: boolean;
  pause: Pause | null;
  lastRun: LastRun | null;
};

export interface StrategyBoard {
  today: string;
  /** True when `today` is a past day that the server was told to use. */
  clockSet: boolean;
  strategies: StrategyView[];
  next: string | null;
}
