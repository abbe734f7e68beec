import { z } from 'zod';
import { FREQUENCIES, type Frequency } from './calendar';
import { dateSchema } from './scalars';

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

const seriesInfoSchema = z.object({
  name: z.string(),
  feed: z.string(),
  frequency: z.enum(FREQUENCIES),
  lag: z.int().describe('In days'),
  staleAfter: z.int().describe('In days'),
  simulated: z.boolean(),
});
export type SeriesInfo = z.infer<typeof seriesInfoSchema>;

export const seriesSummarySchema = seriesInfoSchema.extend({
  description: z.string().nullable(),
  periods: z.int(),
  first: dateSchema,
  last: dateSchema,
  lastRelease: dateSchema,
  revisions: z.int().describe('Rows that changed a value which had been released already'),
  trueVintages: z.boolean(),
  freshUntil: dateSchema.describe('The last day on which the newest value may be acted on'),
  stale: z.boolean(),
  feedDeleted: z.boolean().optional().describe("Its feed's file is gone, so strategies no longer read it"),
});
export type SeriesSummary = z.infer<typeof seriesSummarySchema>;

export const seriesViewSchema = seriesInfoSchema.extend({
  asOf: dateSchema,
  observations: z.array(
    z.object({ period: dateSchema, value: z.number(), releasedOn: dateSchema, estimated: z.boolean() }),
  ),
});
export type SeriesView = z.infer<typeof seriesViewSchema>;
