import { z } from 'zod';
import { binCountSchema } from '../../schema-parts';
import type { WithTarget } from '../model';
import { inputChoicesSchema, l2Schema, supervisedSchema } from '../supervised/schema';

/** The settings that a search may vary. */
const tunable = {
  type: z.enum(['perceptron', 'modular', 'lstm'], {
    error: ({ input }) =>
      input === 'linear'
        ? 'write a linear model under models, as in models: { ridge: { type: linear, ... } }'
        : undefined,
  }),
  hidden: z.array(z.int().min(1).max(512)).max(8).describe('Units in each layer. An empty list gives a linear model'),
  activation: z.enum(['tanh', 'relu', 'sigmoid']),
  topology: z.literal([1, 2, 3, 4]).describe("How a modular network's branches are wired"),
  steps: z.int().min(1).max(504).describe('Rows that an LSTM reads'),
  head: z.enum(['coral', 'ordinal', 'listwise']).describe('For a rank target'),
  shared: z.boolean().describe('One network for all assets, or one for each'),
  thresholdWeights: z.enum(['equal', 'top']).describe('`top` weighs threshold k in proportion to k'),
  classWeights: z.enum(['equal', 'balanced']),
  decode: z
    .enum(['expected', 'count', 'tuned'])
    .describe(
      'Sum the probabilities, count those above a half, or count those above cut-offs tuned on validation rows',
    ),
  epochs: z.int().min(1).max(100_000),
  batchSize: z.int().min(1).max(65_536),
  learningRate: z.number().positive(),
  l2: l2Schema,
};

export const networkSchema = z.strictObject({
  ...supervisedSchema.shape,
  bins: z.record(z.string(), binCountSchema).default({}).describe('Inputs to replace by their quantile bin'),
  type: tunable.type.default('perceptron'),
  hidden: tunable.hidden.default([]),
  activation: tunable.activation.default('tanh'),
  topology: tunable.topology.default(1),
  steps: tunable.steps.default(21),
  head: tunable.head.default('coral'),
  shared: tunable.shared.default(true),
  thresholdWeights: tunable.thresholdWeights.default('equal'),
  classWeights: tunable.classWeights.default('equal'),
  decode: tunable.decode.default('expected'),
  epochs: tunable.epochs.default(100),
  batchSize: tunable.batchSize.default(32),
  learningRate: tunable.learningRate.default(0.01),
  l2: tunable.l2.default(0),
  clipNorm: z.number().positive().optional(),
  patience: z.int().min(1).optional().describe('Stop after this many epochs without a better validation loss'),
  plateau: z
    .strictObject({
      patience: z.int().min(1).default(10),
      factor: z.number().gt(0).lt(1).default(0.1),
      minimum: z.number().min(0).default(0.0001),
    })
    .optional()
    .describe('Lower the learning rate when the validation loss stops falling'),
  validation: z.number().min(0).max(0.5).default(0.2).describe("The window's last share, held out"),
  seeds: z.int().min(1).max(1000).default(3).describe('Members of the ensemble'),
  device: z.enum(['cpu', 'cuda']).default('cpu'),
});
export type NetworkSettings = WithTarget<z.infer<typeof networkSchema>>;

/** Among `models`, the type is what makes it a network, so it has no default. */
export const networkModelSchema = networkSchema.extend({ type: tunable.type });

type Choices = { [Key in keyof typeof tunable]: z.ZodArray<(typeof tunable)[Key]> };
const choices = Object.fromEntries(
  Object.entries(tunable).map(([key, schema]) => [key, z.array(schema).min(1)]),
) as Choices;

export const networkSearchStepSchema = z
  .strictObject({
    ...choices,
    inputs: inputChoicesSchema,
  })
  .partial();
export type NetworkSearchStep = z.infer<typeof networkSearchStepSchema>;
