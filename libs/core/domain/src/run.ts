import { z } from 'zod';
import type { Backtest } from './backtest';
import type { Explanation } from './explanation';
import type { PageQuery } from './page';
import { dateSchema, lineSchema } from './scalars';
import { amendmentSchema } from './ledger';
import type { Decision, Signal } from './signal';
import type { Study } from './study';

/** Each has a queue of the same name. */
export const STAGES = ['ingestion', 'features', 'hmm-trainer', 'ann-trainer', 'ann-trainer-cuda', 'publisher'] as const;
export type Stage = (typeof STAGES)[number];

const strategy = z.string().max(200);
const signal = lineSchema;

export const runRequestSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('ingest'),
    feed: z.string().max(200).optional(),
    restate: z.boolean().optional(),
    publish: z.boolean().optional().describe('Have the server run the strategies that read the new data'),
    upload: z.uuid().optional().describe('Set for a file that was pushed'),
    amend: amendmentSchema.optional().describe('Do this instead of fetching'),
  }),
  z.strictObject({ kind: z.literal('live'), strategy, asOf: dateSchema.optional() }),
  z.strictObject({
    kind: z.literal('backtest'),
    strategy,
    from: dateSchema.optional(),
    to: dateSchema.optional(),
    search: z.boolean().optional().describe("Overrides the strategy's `search.enabled`"),
  }),
  z.strictObject({ kind: z.literal('study'), strategy }),
  z.strictObject({ kind: z.literal('scrambled'), backtest: z.uuid(), asOf: dateSchema }),
  z.strictObject({ kind: z.literal('export'), strategy, asOf: dateSchema.optional() }),
  z.strictObject({ kind: z.literal('replay'), signal }),
  z.strictObject({ kind: z.literal('explain'), signal }),
]);
export type RunRequest = z.infer<typeof runRequestSchema>;
export type RunKind = RunRequest['kind'];

export type RunQuery = PageQuery & { strategy?: string; kind?: RunKind };

export interface FeedReport {
  feed: string;
  /** Why nothing of this feed was stored. */
  error?: string;
  sources: number;
  unchanged: number;
  loads: { batch: number; series: string; source: string; rows: number; change: string }[];
  warnings: string[];
  /** What this load put in quarantine. */
  quarantined: { id: number; series: string; vintage: string; reason: string }[];
  /** Series whose newest value is too old to act on. */
  stale: string[];
}

export interface Replay {
  ok: boolean;
  signal: string;
  published: Decision;
  recomputed: Decision | null;
  differences: string[];
}

export interface ModelExport {
  refitOn: string;
  simulated: boolean;
  /** Base64, by path. */
  files: Record<string, string>;
}

export interface RunResults {
  ingest: { feeds: FeedReport[] };
  live: { signal: Signal; isNew: boolean };
  backtest: Backtest;
  study: Study;
  scrambled: { decision: Decision | null };
  export: ModelExport;
  replay: Replay;
  explain: Explanation;
}

/** `waiting` is an end too: the strategy lacks data, and `error` says which. */
export type RunStatus = 'running' | 'done' | 'waiting' | 'failed' | 'cancelled';

export interface RunView<Kind extends RunKind = RunKind> {
  id: string;
  request: RunRequest;
  strategy: string | null;
  status: RunStatus;
  stage: Stage;
  /** Of the current stage, from 0 to 1. */
  progress: number;
  /** The latest word from a worker, or what the run is waiting for. */
  note: string | null;
  error: string | null;
  createdAt: string;
  finishedAt: string | null;
  result: RunResults[Kind] | null;
}
