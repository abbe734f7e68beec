import { z } from 'zod';
import type { PageQuery } from './page';
import { amendmentSchema } from './ledger';
import type { RunResults } from './run-results';
import { dateSchema, lineSchema } from './scalars';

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
  z.strictObject({ kind: z.literal('tables'), backtest: z.uuid() }),
  z.strictObject({
    kind: z.literal('whatif'),
    strategy,
    asOf: dateSchema,
    set: z
      .record(z.string().max(200), z.number())
      .optional()
      .describe("The supposed value of each series' next release"),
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

export const runStatusSchema = z
  .enum(['running', 'done', 'waiting', 'failed', 'cancelled'])
  .describe('`waiting` is an end too: the strategy lacks data, and `error` says which');
export type RunStatus = z.infer<typeof runStatusSchema>;

/** A run without its result, whose shape depends on the kind of request. */
export const runStateSchema = z.object({
  id: z.string(),
  request: runRequestSchema,
  strategy: z.string().nullable(),
  status: runStatusSchema,
  stage: z.enum(STAGES),
  progress: z.number().describe('Of the current stage, from 0 to 1'),
  note: z.string().nullable().describe('The latest word from a worker, or what the run is waiting for'),
  error: z.string().nullable(),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable(),
});

export interface RunView<Kind extends RunKind = RunKind> extends z.infer<typeof runStateSchema> {
  result: RunResults[Kind] | null;
}
