import {
  dateSchema,
  decisionSchema,
  edgeSchema,
  edgeTestSchema,
  FREQUENCIES,
  pauseSchema,
  runRequestSchema,
  signalSchema,
  STAGES,
  STRATEGY_STATES,
  type BacktestSummary,
  type Explanation,
  type FeedView,
  type RunView,
  type SeriesSummary,
  type SeriesView,
  type StoredBacktest,
} from '@leadline/domain';
import { strategySchema } from '@leadline/strategy';
import { z } from 'zod';
import { nextSchema } from './paging';

// Replies, for the OpenAPI document. `satisfies` keeps each in step with its type.

const instant = z.iso.datetime();
const text = z.string().nullable();
const figure = z.number().nullable();

export const signalReply = signalSchema.meta({ id: 'Signal' });

const runStatus = z.enum(['running', 'done', 'waiting', 'failed', 'cancelled']);

const strategyView = z
  .object({
    name: z.string(),
    definition: strategySchema.extend({ name: z.string() }).optional(),
    error: z.string().optional().describe('What is wrong with the file'),
    state: z.enum(STRATEGY_STATES).describe('The first of these that applies'),
    reason: text,
    signal: signalReply.nullable().describe('The latest by decision date, even if expired or retracted'),
    previous: signalReply.nullable(),
    expired: z.boolean(),
    pause: pauseSchema.nullable(),
    lastRun: z.object({ id: z.string(), status: runStatus, error: text, createdAt: instant }).nullable(),
  })
  .meta({ id: 'Strategy' });

export const boardReply = z.object({
  today: dateSchema,
  clockSet: z.boolean().describe('True when `today` is a past day that the server was told to use'),
  strategies: z.array(strategyView),
  next: nextSchema,
});

const scores = z.record(z.string(), figure);
const scorecard = z.object({
  scores,
  baselines: z.record(z.string(), scores),
  edge: edgeSchema,
  edgeTest: edgeTestSchema.nullable(),
});
const backtestHead = scorecard.extend({
  run: z.string(),
  strategy: z.string(),
  finishedAt: instant,
  simulated: z.boolean(),
});

export const backtestSummaryReply = backtestHead.extend({
  from: dateSchema.nullable(),
  to: dateSchema.nullable(),
}) satisfies z.ZodType<BacktestSummary>;

export const backtestReply = backtestHead.extend({
  outdated: z.boolean().describe("The strategy's file has changed since"),
  decisions: z.array(decisionSchema),
  gaps: z.array(z.object({ from: dateSchema, to: dateSchema, dates: z.int(), reason: z.string() })),
  refits: z.int(),
  trueVintageShare: z.number(),
  seedSpread: z.array(z.number()),
  live: scorecard.extend({ signals: z.int() }).nullable(),
  warnings: z.array(z.string()),
  exhibits: z.record(
    z.string(),
    z.array(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullable())),
  ),
}) satisfies z.ZodType<StoredBacktest>;

export const explanationReply = z.object({
  signal: z.string(),
  measure: z.string(),
  asOf: dateSchema,
  previousAsOf: dateSchema.nullable(),
  value: z.number(),
  previousValue: figure,
  releases: z
    .array(z.object({ series: z.string(), newPeriods: z.int(), revisedPeriods: z.int(), effect: z.number() }))
    .describe("`effect` is that of the series' new periods. With the three other effects, these add up to the move"),
  revisionEffect: z.number(),
  refitEffect: z.number(),
  timeEffect: z.number(),
  inputs: z.array(z.object({ name: z.string(), value: figure, previousValue: figure })),
}) satisfies z.ZodType<Explanation>;

const seriesInfo = z.object({
  name: z.string(),
  feed: z.string(),
  frequency: z.enum(FREQUENCIES),
  lag: z.int().describe('Days'),
  staleAfter: z.int().describe('Days'),
  simulated: z.boolean(),
});

export const seriesSummaryReply = seriesInfo.extend({
  description: text,
  periods: z.int(),
  first: dateSchema,
  last: dateSchema,
  lastRelease: dateSchema,
  revisions: z.int(),
  trueVintages: z.boolean(),
  freshUntil: dateSchema,
  stale: z.boolean(),
}) satisfies z.ZodType<SeriesSummary>;

export const seriesReply = seriesInfo.extend({
  asOf: dateSchema,
  observations: z.array(
    z.object({ period: dateSchema, value: z.number(), releasedOn: dateSchema, estimated: z.boolean() }),
  ),
  next: nextSchema,
}) satisfies z.ZodType<SeriesView>;

export const feedReply = z.object({
  name: z.string(),
  source: text,
  description: text,
  simulated: z.boolean(),
  error: text,
  series: z.int(),
  staleSeries: z.int(),
  lastRelease: dateSchema.nullable(),
}) satisfies z.ZodType<FeedView>;

export const runReply = z
  .object({
    id: z.string(),
    request: runRequestSchema,
    strategy: text,
    status: runStatus,
    stage: z.enum(STAGES),
    progress: z.number().describe('Of the current stage, from 0 to 1'),
    note: text,
    error: text,
    createdAt: instant,
    finishedAt: instant.nullable(),
    result: z.record(z.string(), z.unknown()).nullable().describe("By the request's kind. Null in a list"),
  })
  .meta({ id: 'Run' }) satisfies z.ZodType<Omit<RunView, 'result'>>;
