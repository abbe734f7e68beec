import { z } from 'zod';
import { signalSource } from '../source';

export const forecastSignalSchema = z.strictObject({
  type: z.literal('forecast'),
  ...signalSource,
  event: z.string().optional().describe('What the probability is of, in words'),
});
