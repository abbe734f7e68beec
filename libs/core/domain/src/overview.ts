import { z } from 'zod';
import { backtestSchema, scorecardSchema } from './backtest';
import { feedStatusSchema } from './ledger';
import { runStatusSchema } from './run';
import { dateSchema } from './scalars';

export const missingDataSchema = z.object({
  series: z.array(z.string()).describe('Empty when the feed of its assets has none'),
  remedy: z.string().describe('What to do about it. Strategies that wait for the same cause have the same text'),
  reason: z.string().describe('Both, as one message'),
});
export type MissingData = z.infer<typeof missingDataSchema>;

/** The last live run that ended by itself. */
export const lastRunSchema = z.object({
  id: z.string(),
  status: runStatusSchema,
  error: z.string().nullable(),
  createdAt: z.iso.datetime(),
});
export type LastRun = z.infer<typeof lastRunSchema>;

export const backtestSummarySchema = scorecardSchema.extend({
  run: z.string(),
  strategy: z.string(),
  finishedAt: z.iso.datetime(),
  from: dateSchema.nullable().describe('The first date that was asked for'),
  to: dateSchema.nullable().describe('The last date that was asked for'),
  simulated: z.boolean(),
});
export type BacktestSummary = z.infer<typeof backtestSummarySchema>;

export const storedBacktestSchema = backtestSchema.extend({
  run: z.string(),
  finishedAt: z.iso.datetime(),
  outdated: z.boolean().describe("The strategy's file or its data has changed since"),
  definitionChanged: z.boolean(),
  changedSeries: z.array(z.string()).describe('The series that it reads, and that have changed since'),
});
export type StoredBacktest = z.infer<typeof storedBacktestSchema>;

export const feedViewSchema = z.object({
  name: z.string(),
  source: z.string().nullable().describe('Null when the file is broken'),
  description: z.string().nullable(),
  simulated: z.boolean(),
  error: z.string().nullable().describe('What is wrong with the file'),
  series: z.int(),
  staleSeries: z.int(),
  lastRelease: dateSchema.nullable(),
  status: feedStatusSchema.describe('How its last load went'),
});
export type FeedView = z.infer<typeof feedViewSchema>;
