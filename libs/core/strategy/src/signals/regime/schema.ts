import { z } from 'zod';
import { probabilitySchema } from '../../schema-parts';
import { signalSource } from '../source';

const periods = z.int().min(1).max(1000).default(1).describe('Distinct periods in a row');

export const regimeSignalSchema = z.strictObject({
  type: z.literal('regime'),
  ...signalSource,
  state: z.string().describe('The state to call'),
  otherwise: z.string().optional().describe('The other call, where `from` is one probability'),
  enter: z
    .array(z.strictObject({ above: probabilitySchema, for: periods }))
    .min(1)
    .prefault([{ above: 0.5 }])
    .describe('Any one of these enters it'),
  exit: z
    .array(z.strictObject({ below: probabilitySchema, for: periods }))
    .min(1)
    .prefault([{ below: 0.5 }])
    .describe('Any one of these leaves it'),
});
