import { z } from 'zod';

const probability = z.number().min(0).max(1);
const periods = z.int().min(1).max(1000).default(1).describe('Distinct periods in a row');

const boundsSchema = z
  .strictObject({ min: z.number().default(0), max: z.number().default(1) })
  .refine(({ min, max }) => min <= max, 'min is above max')
  .prefault({});

const costBasisPoints = z.number().min(0).default(10).describe('Cost of each trade, as a share of its value');

export const signalRuleSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('regime'),
    state: z.string().describe('The state to call'),
    enter: z
      .array(z.strictObject({ above: probability, for: periods }))
      .min(1)
      .prefault([{ above: 0.5 }])
      .describe('Any one of these enters it'),
    exit: z
      .array(z.strictObject({ below: probability, for: periods }))
      .min(1)
      .prefault([{ below: 0.5 }])
      .describe('Any one of these leaves it'),
  }),
  z.strictObject({
    type: z.literal('forecast'),
    event: z.string().optional().describe('What the probability is of, in words'),
  }),
  z.strictObject({
    type: z.literal('allocation'),
    state: z.string().optional().describe("Follow this regime's probability, where there is no network"),
    defensiveAbove: probability.default(0.5),
    riskFree: z.string().optional().describe('A feature: the rate on cash, in percent a year'),
    window: z.int().min(20).max(10_000).default(756).describe('Days of returns behind the moments'),
    excessReturnFloor: z.number().default(0.02),
    volatilityCap: z.number().positive().default(0.12),
    weights: boundsSchema.describe('Bounds on each asset'),
    cash: boundsSchema,
    costBasisPoints,
  }),
  z.strictObject({
    type: z.literal('position'),
    flatWithin: z.number().min(0).default(0).describe('Stay flat unless the expected profit of a lot is above this'),
    costBasisPoints,
  }),
  z.strictObject({ type: z.literal('ranking'), costBasisPoints }),
]);
export type SignalRule = z.infer<typeof signalRuleSchema>;
export type RuleOf<Type extends SignalRule['type']> = Extract<SignalRule, { type: Type }>;
