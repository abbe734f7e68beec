import { z } from 'zod';
import { signalSource } from '../source';

export const estimateSignalSchema = z.strictObject({
  type: z.literal('estimate'),
  ...signalSource,
  unit: z.string().max(100).optional().describe('The unit of the estimate in words, such as USD a day'),
});
