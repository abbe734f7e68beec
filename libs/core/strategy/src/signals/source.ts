import { z } from 'zod';
import { expressionSchema } from '../schema-parts';
import { targetOrNameSchema } from '../targets/registry';

const termSchema = z.union([expressionSchema, z.number()]);

/** The keys with which every kind of signal says what it reads, and what that is scored against. */
export const signalSource = {
  from: z
    .union([termSchema, z.record(z.string(), termSchema)])
    .optional()
    .describe(
      'An expression over features and the outputs of models, or one for each asset. By default, the last model',
    ),
  target: targetOrNameSchema.optional(),
};
