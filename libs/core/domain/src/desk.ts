import type { Admin } from './admin';
import type { HealthDesk } from './health';
import type { Page, PageQuery } from './page';
import type { LedgerDesk } from './ledger';
import type { RunRequest, RunView } from './run';
import type { SeriesSummary, SeriesView } from './series';
import type { Signal } from './signal';
import type { Strategy } from './strategy/strategy';
import type { Upkeep } from './upkeep';

/** A strategy's file: its definition, or what is wrong with it. */
export type StrategyEntry = { name: string } & (
  { definition: Strategy; error?: never } | { definition?: never; error: string }
);

export type SignalQuery = PageQuery & { strategy?: string };
export type SignalPage = Page<'signals', Signal>;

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
