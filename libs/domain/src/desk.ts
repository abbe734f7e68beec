import { z } from 'zod';
import type { RunRequest, RunView } from './run';
import type { SeriesSummary, SeriesView } from './series';
import type { Signal } from './signal';
import type { Strategy } from './strategy/strategy';

export const roleSchema = z.enum(['reader', 'operator']);
export type Role = z.infer<typeof roleSchema>;

export interface KeyView {
  id: string;
  role: Role;
  label: string;
  createdAt: string;
  revokedAt: string | null;
}

/** A strategy's file: its definition, or what is wrong with it. */
export type StrategyEntry = { name: string } & (
  { definition: Strategy; error?: never } | { definition?: never; error: string }
);

export interface SignalQuery {
  strategy?: string;
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export interface SignalPage {
  signals: Signal[];
  next: string | null;
}

/** What a user can ask of Leadline, whether directly on a store or through a server's API. */
export interface Desk {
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
  createKey(role: Role, label?: string): Promise<KeyView & { key: string }>;
  keys(): Promise<KeyView[]>;
  revokeKey(id: string): Promise<KeyView>;
}
