import { z } from 'zod';

export const meanSchema = z.strictObject({
  type: z.literal('mean'),
  inputs: z.array(z.string()).min(1).max(256).describe('The models, states or features to average'),
  weights: z.array(z.number().min(0)).optional().describe('One for each input. They are divided by their sum'),
});
