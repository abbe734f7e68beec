import { z } from 'zod';

export const rankTargetSchema = z.strictObject({
  type: z.literal('rank'),
  horizon: z.int().min(1).max(504).default(21).describe('Days of returns from the fill, the nearest weighing most'),
});
