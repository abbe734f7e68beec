import { backtestSummarySchema, dateSchema, FREQUENCIES, tableSchema, whatIfSchema } from '@leadline/domain';
import { z } from 'zod';
import { listSchema, nameSchema, underWaySchema } from './fields';
import { operation } from './operation';
import { definitionSchema } from './strategies';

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

const pairedTestSchema = z.object({
  standing: z.enum(['too short', 'worse', 'no better', 'better']),
  advantage: z.number().describe('In the edge metric. Above zero when this one did better'),
  interval: z.tuple([z.number(), z.number()]).nullable().describe('At 95%, widened for the comparisons'),
  pValue: z.number(),
  from: dateSchema,
  to: dateSchema,
  outcomes: z.int(),
  independentOutcomes: z.number(),
  comparisons: z.int().describe('How many of the pairs in this reply differ in their definitions'),
  lead: z
    .array(z.object({ date: dateSchema, value: z.number() }))
    .describe('The running total of the lead, thinned for a chart'),
});
export type PairedTest = z.infer<typeof pairedTestSchema>;

const trialSchema = backtestSummarySchema.extend({
  definition: definitionSchema.describe('As it was when the backtest ran'),
  against: z.string().nullable().describe('The run that it is set beside'),
  difference: z.string().nullable().describe("From that run's definition, as YAML lines marked `-` and `+`"),
  paired: pairedTestSchema.nullable().describe('The test against that run, on the dates that both have scored'),
  unpaired: z.string().nullable().describe('Why there is no such test'),
});
export type Trial = z.infer<typeof trialSchema>;

const comparisonSchema = z
  .object({
    trials: z.array<z.ZodType<Trial>>(trialSchema).describe('Oldest first'),
    omitted: z.int().describe('Older backtests that are left out'),
    untried: z.array(z.string()).describe('The strategies that have none among them'),
  })
  .meta({ id: 'Comparison' });
export type Comparison = z.infer<typeof comparisonSchema>;

const suppositionSchema = z
  .string()
  .max(300)
  .regex(
    /^.+=\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i,
    'expected a series and a plain number, such as PAYEMS=153000.5',
  );

export const RESEARCH_OPERATIONS = {
  'GET /v1/strategies/{name}/whatif': operation({
    summary: 'The decision on all that is known by a day, and with supposed next releases',
    access: 'reader',
    request: z.strictObject({
      set: listSchema(suppositionSchema).optional().describe('SERIES=VALUE. Repeat it for each series'),
      asOf: dateSchema.optional().describe('By default, today'),
      run: z.uuid().optional().describe('Collects the answer of a question that got status 202'),
    }),
    reply: z.union([whatIfSchema, underWaySchema]),
    pending: underWaySchema,
  }),
  'GET /v1/backtests/{run}/tables/{table}': operation({
    summary: "A finished backtest's decisions, features, trades or daily results, unthinned",
    access: 'reader',
    reply: z.union([tableSchema, underWaySchema]),
    pending: underWaySchema,
    csv: (reply) => ('run' in reply ? { columns: [], rows: [] } : reply),
  }),
  'GET /v1/comparison': operation({
    summary: 'The stored backtests of some strategies, each tested against the one before it',
    access: 'reader',
    request: z.strictObject({
      strategies: listSchema(nameSchema).describe('Repeat it for each strategy'),
      against: z.uuid().optional().describe('The backtest to test every other against'),
    }),
    reply: comparisonSchema,
  }),
  'GET /v1/calendar': operation({
    summary: 'The releases that are due or overdue, and the coming decisions',
    access: 'reader',
    request: z.strictObject({
      days: z.coerce.number().int().min(0).max(366).optional().describe('How far ahead to look (31)'),
    }),
    reply: calendarSchema,
  }),
};
