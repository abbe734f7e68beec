import { z } from 'zod';
import { FREQUENCIES } from './calendar';
import type { Page, PageQuery } from './page';
import { dateSchema } from './scalars';

const byName = z.record(z.string(), z.number());
const dates = {
  asOf: dateSchema.describe('The decision saw only what had been released by this date'),
  period: dateSchema.describe('First day of the period that the decision speaks about'),
};

const regimeDecision = z.object({ ...dates, type: z.literal('regime'), state: z.string(), probabilities: byName });
const forecastDecision = z.object({ ...dates, type: z.literal('forecast'), probability: z.number() });
const estimateDecision = z.object({
  ...dates,
  type: z.literal('estimate'),
  value: z.number(),
  quantiles: z
    .object({ '0.1': z.number(), '0.5': z.number(), '0.9': z.number() })
    .describe('From earlier walk-forward errors, scaled to the current volatility'),
});
const allocationDecision = z.object({
  ...dates,
  type: z.literal('allocation'),
  stance: z.enum(['defensive', 'offensive']),
  probability: z.number(),
  weights: byName.describe('Includes `cash`, and sums to 1'),
  note: z.string().optional().describe('Present when the return floor or the risk cap could not be met'),
});
const positionDecision = z.object({
  ...dates,
  type: z.literal('position'),
  side: z.enum(['long', 'short', 'flat']),
  contract: z.string(),
  price: z.number(),
  priceDate: dateSchema.optional().describe('The day of the close that `price` is'),
  expectedProfit: z.number().describe('Of one lot on this side, after costs, over the whole contract'),
});
const rankingDecision = z.object({
  ...dates,
  type: z.literal('ranking'),
  ranks: byName.describe('1 is the best'),
  scores: byName,
});

const legSchema = z.object({
  asset: z.string(),
  contract: z.string().nullable().describe('Such as 2024-Q2. Null for an asset that does not expire'),
  lots: z.number().describe('To hold, in whole lots. Negative is short'),
  price: z.number(),
  priceDate: dateSchema.describe('The day of the close that `price` is'),
  action: z.enum(['buy', 'sell', 'hold', 'roll']),
  change: z.number().describe('`lots` less those of the decision before'),
  lotSize: z.number().describe("A lot is worth this many times the price: an FFA's days, and otherwise 1"),
  rolledFrom: z.string().optional().describe('The contract that the decision before held, where it was another'),
  rollOn: dateSchema.optional().describe('Present when the contract must be rolled by the date of the next decision'),
});
export type Leg = z.infer<typeof legSchema>;

const holdingsDecision = z.object({
  ...dates,
  type: z.literal('holdings'),
  weights: byName.describe('Signed shares of capital. The rest is cash'),
  withinBand: z
    .array(z.string())
    .optional()
    .describe('The assets that are left as they are, with their drifted weights'),
  capital: z.number().describe('The money that the legs are sized for'),
  legs: z.array(legSchema).describe("The orders. A book's are netted across its strategies"),
});

export const decisionSchema = z.discriminatedUnion('type', [
  regimeDecision,
  forecastDecision,
  estimateDecision,
  allocationDecision,
  positionDecision,
  rankingDecision,
  holdingsDecision,
]);
export type Decision = z.infer<typeof decisionSchema>;
export type DecisionOf<Type extends Decision['type']> = Extract<Decision, { type: Type }>;

export const topicSchema = z
  .object({
    subject: z.string().describe('The event or state that a probability is of, or the figure that is estimated'),
    frequency: z.enum(FREQUENCIES).describe('The length of the period that starts on `period`'),
    unit: z.string().optional().describe('Of an estimate'),
  })
  .describe('What a probability or an estimate is about');
export type Topic = z.infer<typeof topicSchema>;

export const edgeSchema = z.enum(['proven', 'unproven']);

export const edgeReasonSchema = z
  .enum(['too short', 'no better', 'worse', 'loses after costs', 'on revised data only'])
  .describe('Why the edge is unproven');
export type EdgeReason = z.infer<typeof edgeReasonSchema>;

const profitTestSchema = z.object({
  profitable: z.boolean().describe('It earned more than cash, after costs'),
  significant: z.boolean().describe('Its mean profit or loss differs from zero at 95%, allowing for the variants'),
  t: z.number(),
  pValue: z.number(),
});

export const edgeTestSchema = z.object({
  metric: z.string(),
  value: z.number(),
  baseline: z.string().describe('The baseline that did best'),
  baselineValue: z.number(),
  advantage: z.number().describe('Above zero when the strategy did better'),
  interval: z.tuple([z.number(), z.number()]).nullable(),
  pValue: z.number(),
  outcomes: z.number(),
  independentOutcomes: z.number(),
  variants: z.number().describe('The larger of `evaluate.variants` and the definitions scored on the same question'),
  profit: profitTestSchema.optional().describe('Present for a strategy that trades'),
  from: dateSchema
    .optional()
    .describe('Present when decisions on revised data were left out of the test: the first decision in it'),
});
export type EdgeTest = z.infer<typeof edgeTestSchema>;

const retractionSchema = z.object({ reason: z.string(), retractedAt: z.iso.datetime() });
export type Retraction = z.infer<typeof retractionSchema>;

const inputAgeSchema = z.object({
  series: z.string(),
  period: dateSchema.describe('The newest period that the decision saw'),
  ageDays: z.int().describe("From that period's end to `asOf`"),
  overdue: z.boolean().describe('A newer value should have come by `asOf`'),
});
export type InputAge = z.infer<typeof inputAgeSchema>;

const publication = {
  id: z.string(),
  strategy: z.string(),
  publishedAt: z.iso.datetime(),
  validUntil: dateSchema.describe('The next scheduled decision'),
  summary: z.string().describe('What to do or believe, until when, and how far the record supports it'),
  topic: topicSchema.optional(),
  edge: edgeSchema,
  edgeReason: edgeReasonSchema.optional(),
  record: edgeTestSchema.nullable().describe('The test behind `edge`, on the outcomes known by `asOf`'),
  simulated: z.boolean(),
  revisedSeries: z
    .array(z.string())
    .optional()
    .describe('Inputs that some decisions of the record read as later revised'),
  changed: z.boolean().describe('Whether the call differs from the one that subscribers were last told'),
  inputs: z.array(inputAgeSchema).optional().describe('The age of each series that the decision rests on'),
  tradable: z
    .boolean()
    .optional()
    .describe('On a signal that trades. False when an input is overdue: do not trade on it'),
  untradableReason: z.string().optional().describe('Present when `tradable` is false'),
  knownOn: dateSchema.optional().describe('On a correction: the day of the corrected or late data that it saw'),
  expiredAtPublication: z.boolean(),
  corrects: z.string().nullable().describe('The signal for the same date that this one replaces'),
  replacedBy: z.string().optional().describe('Present once a later signal for the same date has replaced this one'),
  retraction: retractionSchema
    .optional()
    .describe('Present once an operator has withdrawn the signal: do not act on it'),
  lineage: z.object({
    run: z.string(),
    strategyHash: z.string(),
    ledger: z.int().describe('The last batch that the run could see'),
    model: z.string(),
    refitOn: dateSchema,
    engine: z.enum(['cpu', 'cuda']),
    numerics: z.string(),
    variants: z.int().optional().describe('How many variants the verdict allowed for'),
    reads: z
      .array(z.object({ strategy: z.string(), strategyHash: z.string() }))
      .optional()
      .describe('The strategies that it read, each after those that it reads. The run holds their definitions'),
  }),
};

export const signalSchema = z.discriminatedUnion('type', [
  regimeDecision.extend(publication),
  forecastDecision.extend(publication),
  estimateDecision.extend(publication),
  allocationDecision.extend(publication),
  positionDecision.extend(publication),
  rankingDecision.extend(publication),
  holdingsDecision.extend(publication),
]);
export type Signal = z.infer<typeof signalSchema>;

/** A signal without what publishing added. */
export function toDecision(signal: Signal): Decision {
  return decisionSchema.parse(signal);
}

export type SignalQuery = PageQuery & { strategy?: string };
export type SignalPage = Page<'signals', Signal>;
