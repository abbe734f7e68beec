import { z } from 'zod';
import { scaleSchema } from '../../schema-parts';
import { targetOrNameSchema } from '../../targets/registry';
import type { WithTarget } from '../model';

/** The keys of every model that learns a target. */
export const supervisedSchema = z.strictObject({
  target: targetOrNameSchema,
  inputs: z
    .array(z.string())
    .min(1)
    .max(256)
    .describe("Features and other models. A regime model's name gives every state, and `NAME.STATE` gives one"),
  scale: scaleSchema.prefault({ by: 'mean' }),
  select: z
    .strictObject({
      withTarget: z.number().min(0).max(1).default(0.2).describe('Keep inputs correlated with the target above this'),
      withEachOther: z.number().min(0).max(1).default(0.8).describe('And with each other below this'),
    })
    .optional(),
  window: z.int().min(10).optional().describe('Train on the latest so many rows only'),
  minimumRows: z.int().min(10).default(40).describe('The fewest training rows to fit on'),
});
export type SupervisedSettings = WithTarget<z.infer<typeof supervisedSchema>>;

export const l2Schema = z.number().min(0).describe('Adds this times the sum of squared weights to the mean loss');

/** The sets of inputs that a search step tries. */
export const inputChoicesSchema = z.union([z.literal('combinations'), z.array(z.array(z.string()).min(1)).min(1)]);
