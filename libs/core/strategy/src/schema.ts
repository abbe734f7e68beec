import { z } from 'zod';
import { networkSchema, networkSearchStepSchema } from './models/network/schema';
import { regimeSchema, regimeSearchStepSchema } from './models/regime/schema';
import { modelSchema } from './models/registry';
import { decideSchema, everySchema, expressionSchema, identifierSchema } from './schema-parts';
import { signalRuleSchema } from './signals/schema';
import { targetSchema } from './targets/registry';
import { instrumentSchema } from './trading/schema';

export const strategySchema = z.strictObject({
  description: z.string().default(''),
  decide: decideSchema,
  refit: z.strictObject({ every: everySchema }).optional().describe('By default at each decision, and at most monthly'),
  seed: z.int().default(0),
  optional: z.array(z.string()).default([]).describe('Series that the strategy can do without'),
  instruments: z.record(identifierSchema, instrumentSchema).optional().describe('FFAs, to be named like series'),
  assets: z
    .union([z.strictObject({ feed: z.string() }), z.array(z.string()).min(1)])
    .optional()
    .describe('Daily prices: every series of a feed, or a list'),
  features: z.record(identifierSchema, expressionSchema).default({}),
  targets: z
    .record(identifierSchema, targetSchema)
    .optional()
    .describe('What models learn, and signals are scored against'),
  models: z.record(identifierSchema, modelSchema).optional().describe('Each may read features and other models'),
  regime: regimeSchema.optional().describe('The short way to write one regime model, named regime'),
  network: networkSchema.optional().describe('The short way to write one network, named network'),
  search: z
    .looseObject({
      enabled: z.boolean().default(true).describe('`replicate` searches even when this is false'),
      regime: z
        .array(regimeSearchStepSchema)
        .max(10)
        .default([])
        .describe('Steps, each a grid that starts from the winner before it'),
      regimeTest: z.enum(['likelihood', 'sequential']).default('likelihood'),
      network: z.array(networkSearchStepSchema).max(10).default([]),
    })
    .prefault({})
    .describe("Any other key is a model's name, and holds the steps of its search"),
  signal: signalRuleSchema,
  evaluate: z
    .strictObject({
      reference: z.string().optional().describe('A 0/1 series that scores a regime; never an input'),
      baselines: z.record(z.string(), expressionSchema).default({}).describe('Further naive rules to beat'),
      watch: z.string().optional().describe('A series to describe inside and after episodes'),
      variants: z.int().min(1).default(1).describe('How many versions were tried on the scored period'),
    })
    .prefault({}),
  study: z
    .enum(['freight-turning-points', 'chauvet-piger', 'gdp-portfolio', 'ffa', 'ordinal-ranking'])
    .optional()
    .describe('The protocol that `replicate` follows'),
});

export type StrategyDefinition = z.infer<typeof strategySchema>;
export type Strategy = StrategyDefinition & { name: string };

/** A strategy's file: its definition, or what is wrong with it. */
export type StrategyEntry = { name: string } & (
  { definition: Strategy; error?: never } | { definition?: never; error: string }
);
