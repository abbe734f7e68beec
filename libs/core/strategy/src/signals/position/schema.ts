import { z } from 'zod';
import { costBasisPoints } from '../../schema-parts';
import { capital, costPerLot, curveSchema } from '../../trading/schema';
import { signalSource } from '../source';

export const positionSignalSchema = z.strictObject({
  type: z.literal('position'),
  ...signalSource,
  flatWithin: z.number().min(0).default(0).describe('Stay flat unless the expected profit of a lot is above this'),
  costBasisPoints,
  costPerLot,
  capital,
  quotes: curveSchema.optional(),
});
