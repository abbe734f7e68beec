import { z } from 'zod';
import type { Page, PageQuery } from './page';
import { dateSchema } from './scalars';

const byName = z.record(z.string(), z.number());
const dates = {
  asOf: dateSchema.describe('The decision saw only what had been released by this date'),
  period: dateSchema.describe('First day of the period that the decision speaks about'),
};

const regimeDecision = z.object({ ...dates, type: z.literal('regime'), state: z.string(), probabilities: byName });
const forecastDecision = z.object({ ...dates, type: z.literal('forecast'), probability: z.number() });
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
  expectedProfit: z.number().describe('Of one lot on this side, after costs, over the whole contract'),
});
const rankingDecision = z.object({
  ...dates,
  type: z.literal('ranking'),
  ranks: byName.describe('1 is the best'),
  scores: byName,
});

export const decisionSchema = z.discriminatedUnion('type', [
  regimeDecision,
  forecastDecision,
  allocationDecision,
  positionDecision,
  rankingDecision,
]);
export type Decision = z.infer<typeof decisionSchema>;
export type DecisionOf<Type extends Decision['type']> = Extract<Decision, { type: Type }>;

export const edgeSchema = z.enum(['proven', 'unproven']);
export type Edge = z.infer<typeof edgeSchema>;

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
  variants: z.number(),
});
export type EdgeTest = z.infer<typeof edgeTestSchema>;

const retractionSchema = z.object({ reason: z.string(), retractedAt: z.iso.datetime() });
export type Retraction = z.infer<typeof retractionSchema>;

const publication = {
  id: z.string(),
  strategy: z.string(),
  publishedAt: z.iso.datetime(),
  validUntil: dateSchema.describe('The next scheduled decision'),
  summary: z.string().describe('What to do or believe, until when, and how far the record supports it'),
  edge: edgeSchema,
  record: edgeTestSchema.nullable().describe('The test behind `edge`, on the outcomes known by `asOf`'),
  simulated: z.boolean(),
  changed: z.boolean().describe('Whether the call differs from the decision before it'),
  expiredAtPublication: z.boolean(),
  corrects: z.string().nullable().describe('The signal for the same date that this one replaces'),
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
  }),
};

export const signalSchema = z.discriminatedUnion('type', [
  regimeDecision.extend(publication),
  forecastDecision.extend(publication),
  allocationDecision.extend(publication),
  positionDecision.extend(publication),
  rankingDecision.extend(publication),
]);
export type Signal = z.infer<typeof signalSchema>;

/** A signal without what publishing added. */
export function decisionOf(signal: Signal): Decision {
  return decisionSchema.parse(signal);
}

export type SignalQuery = PageQuery & { strategy?: string };
export type SignalPage = Page<'signals', Signal>;
