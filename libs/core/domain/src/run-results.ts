import { z } from 'zod';
import { backtestSchema } from './backtest';
import { explanationSchema } from './explanation';
import { backtestTablesSchema, whatIfSchema } from './research';
import { dateSchema } from './scalars';
import { decisionSchema, signalSchema, topicSchema } from './signal';
import { studySchema } from './study';

const feedReportSchema = z.object({
  feed: z.string(),
  error: z.string().optional().describe('Why nothing of this feed was stored'),
  sources: z.int(),
  unchanged: z.int(),
  loads: z.array(
    z.object({ batch: z.int(), series: z.string(), source: z.string(), rows: z.int(), change: z.string() }),
  ),
  warnings: z.array(z.string()),
  quarantined: z
    .array(z.object({ id: z.int(), series: z.string(), vintage: dateSchema, reason: z.string() }))
    .describe('What this load put in quarantine'),
  stale: z.array(z.string()).describe('Series whose newest value is too old to act on'),
});
export type FeedReport = z.infer<typeof feedReportSchema>;

const replaySchema = z.object({
  ok: z.boolean(),
  signal: z.string(),
  topic: topicSchema.optional(),
  published: decisionSchema,
  recomputed: decisionSchema.nullable(),
  differences: z.array(z.string()),
});

const modelExportSchema = z.object({
  refitOn: dateSchema,
  simulated: z.boolean(),
  files: z.record(z.string(), z.string()).describe('Base64, by path'),
});

/** What each kind of run gives when it is done. */
export const RUN_RESULT_SCHEMAS = {
  ingest: z.object({ feeds: z.array(feedReportSchema) }),
  live: z.object({ signal: signalSchema, isNew: z.boolean() }),
  backtest: backtestSchema,
  tables: backtestTablesSchema,
  whatif: whatIfSchema,
  study: studySchema,
  scrambled: z.object({ decision: decisionSchema.nullable() }),
  export: modelExportSchema,
  replay: replaySchema,
  explain: explanationSchema,
};
export type RunResults = { [Kind in keyof typeof RUN_RESULT_SCHEMAS]: z.infer<(typeof RUN_RESULT_SCHEMAS)[Kind]> };
