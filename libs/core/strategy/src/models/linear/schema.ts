import { z } from 'zod';
import type { WithTarget } from '../model';
import { inputChoicesSchema, l2Schema, supervisedSchema } from '../supervised/schema';

export const linearSchema = z.strictObject({
  type: z.literal('linear').describe('A ridge, or a logit for a target that is 0 or 1'),
  ...supervisedSchema.shape,
  l2: l2Schema.default(0),
});
export type LinearSettings = WithTarget<z.infer<typeof linearSchema>>;

export const linearSearchStepSchema = z
  .strictObject({ inputs: inputChoicesSchema, l2: z.array(l2Schema).min(1) })
  .partial();
export type LinearSearchStep = z.infer<typeof linearSearchStepSchema>;
