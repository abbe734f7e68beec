import { z } from 'zod';
import { costBasisPoints } from '../../schema-parts';

export const positionSignalSchema = z.strictObject({
  type: z.literal('position'),
  flatWithin: z.number().min(0).default(0).describe('Stay flat unless the expected profit of a lot is above this'),
  costBasisPoints,
});
