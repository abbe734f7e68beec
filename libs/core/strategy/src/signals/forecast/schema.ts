import { z } from 'zod';

export const forecastSignalSchema = z.strictObject({
  type: z.literal('forecast'),
  event: z.string().optional().describe('What the probability is of, in words'),
});
