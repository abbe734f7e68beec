import { z } from 'zod';
import { dateSchema } from './scalars';
import { decisionSchema, edgeReasonSchema, edgeSchema, edgeTestSchema, topicSchema } from './signal';

export const scoresSchema = z
  .record(z.string(), z.number().nullable())
  .describe('A metric is null where the outcomes so far leave it undefined');
export type Scores = z.infer<typeof scoresSchema>;

/** Scheduled dates in a row that have no decision. */
const gapSchema = z.object({ from: dateSchema, to: dateSchema, dates: z.int(), reason: z.string() });
export type Gap = z.infer<typeof gapSchema>;

/** Rows for a table or a chart. */
export const exhibitSchema = z.array(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullable()));
export type Exhibit = z.infer<typeof exhibitSchema>;

export const scorecardSchema = z.object({
  scores: scoresSchema,
  baselines: z.record(z.string(), scoresSchema),
  edge: edgeSchema,
  edgeReason: edgeReasonSchema.optional(),
  edgeTest: edgeTestSchema.nullable().describe('Null until an outcome is known'),
});
export type Scorecard = z.infer<typeof scorecardSchema>;

/** The only things that may make a backtest differ from a decision that was published on time. */
const moveCauseSchema = z.enum([
  'restatement',
  'withdrawal',
  'new lag',
  'true vintages',
  'new numerics version',
  'first load',
  'backfill',
  'stale series catching up',
]);
export type MoveCause = z.infer<typeof moveCauseSchema>;

const movedDecisionSchema = z.object({
  asOf: dateSchema,
  signal: z.string(),
  causes: z.array(z.object({ cause: moveCauseSchema, series: z.string().optional(), batch: z.int().optional() })),
  differences: z.array(z.string()),
});
export type MovedDecision = z.infer<typeof movedDecisionSchema>;

const outcomeScoresSchema = z.object({
  basis: z.string().describe('Two backtests can be paired when this is the same'),
  metric: z.enum(['mean', 'sharpe']).describe('For `sharpe`, the values are daily returns above cash'),
  overlap: z.number().describe('How many consecutive values share one outcome'),
  periodsPerYear: z.number().optional(),
  dates: z.array(dateSchema),
  values: z.array(z.number()).describe('Higher is better, so a loss is negated'),
});
export type OutcomeScores = z.infer<typeof outcomeScoresSchema>;

export const backtestSchema = scorecardSchema.extend({
  strategy: z.string(),
  simulated: z.boolean(),
  revisedSeries: z
    .array(z.string())
    .optional()
    .describe('Inputs that some decisions read as later revised. Those decisions prove nothing'),
  topic: topicSchema.optional(),
  decisions: z.array(decisionSchema),
  gaps: z.array(gapSchema),
  refits: z.int(),
  trueVintageShare: z
    .number()
    .describe("Of the inputs behind the decisions, the share that is dated by their source's own vintages"),
  seedSpread: z.array(z.number()).describe('The edge metric of each ensemble member alone'),
  live: scorecardSchema
    .extend({ signals: z.int() })
    .nullable()
    .describe('The same scores for the signals that were published on time'),
  moved: z
    .array(movedDecisionSchema)
    .optional()
    .describe(
      'Decisions that were published on time under this definition, and that differ here, each with its causes',
    ),
  outcomeScores: outcomeScoresSchema.optional().describe("The edge metric's value for each outcome"),
  warnings: z.array(z.string()),
  exhibits: z.record(z.string(), exhibitSchema),
});
export type Backtest = z.infer<typeof backtestSchema>;
