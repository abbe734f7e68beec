import { z } from 'zod';
import { binCountSchema, identifierSchema, scaleSchema } from '../../schema-parts';

const stateCount = z.int().min(2).max(32);
const emission = z.enum(['gaussian', 'student-t', 'categorical']);
const covariance = z.enum(['full', 'diagonal', 'tied']);
const order = z.int().min(0).max(8);
const persistence = z.number().min(0);
const start = z.enum(['stationary', 'estimated']);
const restarts = z.int().min(1).max(200);

export const regimeSchema = z.strictObject({
  inputs: z.array(z.string()).min(1).max(64).describe('Features, or outputs of other models'),
  scale: scaleSchema.prefault({}),
  combine: z.literal('mean').optional().describe('Fit one series: the mean of the scaled inputs that are present'),
  states: z
    .union([z.array(identifierSchema).min(2).max(32), stateCount])
    .describe('Names, lowest mean first, or a count'),
  emission: emission.default('gaussian'),
  bins: binCountSchema.default(4).describe('Quantile bins of the input, for a categorical emission'),
  covariance: covariance.default('tied'),
  order: order.optional().describe("Autoregressive lags: Hamilton's model, or the factor's"),
  factor: z
    .strictObject({
      drift: z
        .union([z.boolean(), z.number().min(0).max(1)])
        .optional()
        .describe("Lets the factor's mean wander"),
      autoregressiveNoise: z.boolean().optional().describe("Whether each input's own noise is AR(1). It is by default"),
    })
    .optional()
    .describe('Fit a switching dynamic factor'),
  persistence: persistence.optional().describe('Strength of a prior that states last'),
  start: start.default('stationary'),
  accelerate: z.boolean().default(true).describe('Accelerated EM; false is plain Baum-Welch'),
  restarts: restarts.optional(),
  minimumRows: z.int().min(10).default(60).describe('The shortest history to fit on'),
});
export type RegimeSettings = z.infer<typeof regimeSchema>;

export const regimeModelSchema = z.strictObject({ type: z.literal('regime'), ...regimeSchema.shape });

/** Only settings that leave the rows as they are can be compared by likelihood. */
export const regimeSearchStepSchema = z
  .strictObject({
    states: z.array(stateCount).min(1),
    emission: z.array(emission.exclude(['categorical'])).min(1),
    covariance: z.array(covariance).min(1),
    order: z.array(order).min(1),
    persistence: z.array(persistence).min(1),
    start: z.array(start).min(1),
    accelerate: z.array(z.boolean()).min(1),
    restarts: z.array(restarts).min(1),
  })
  .partial();
export type RegimeSearchStep = z.infer<typeof regimeSearchStepSchema>;

export function stateNames({ states }: Pick<RegimeSettings, 'states'>): string[] {
  return typeof states === 'number' ? Array.from({ length: states }, (_, index) => `state${index + 1}`) : states;
}
