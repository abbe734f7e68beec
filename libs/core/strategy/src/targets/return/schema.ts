import { z } from 'zod';

export const returnTargetSchema = z.strictObject({
  type: z.literal('return'),
  horizon: z.int().min(1).max(504).default(21).describe("Each asset's closes from the fill to the end of the return"),
});
