import { dateSchema, FREQUENCIES } from '@leadline/domain';
import { z } from 'zod';
import { operation } from './operation';

const calendarSchema = z
  .object({
    today: dateSchema,
    until: dateSchema,
    releases: z
      .array(
        z.object({
          series: z.string(),
          period: dateSchema.describe('Its first day'),
          due: dateSchema.describe("The period's end plus the series' lag"),
          overdue: z.boolean().describe('Late by more than a weekend or a holiday can explain'),
          feed: z.string(),
          frequency: z.enum(FREQUENCIES),
          strategies: z.array(z.string()).describe('Those whose decisions read the series'),
        }),
      )
      .describe('By due date. A daily series, and one that has gone stale, have only their next period'),
    decisions: z.array(
      z.object({
        strategy: z.string(),
        date: dateSchema,
        cutoff: z.string().nullable().describe('The time of day. Null for the end of the day'),
        timeZone: z.string(),
        paused: z.boolean(),
      }),
    ),
  })
  .meta({ id: 'Calendar' });
export type Calendar = z.infer<typeof calendarSchema>;

export const RESEARCH_OPERATIONS = {
  'GET /v1/calendar': operation({
    summary: 'The releases that are due or overdue, and the coming decisions',
    access: 'reader',
    request: z.strictObject({
      days: z.coerce.number().int().min(0).max(366).optional().describe('How far ahead to look (31)'),
    }),
    reply: calendarSchema,
  }),
};
