import { z } from 'zod';

export const nextTargetSchema = z.strictObject({
  type: z.literal('next'),
  of: z.string().describe('A feature or a series. The target is its first period not yet released'),
});
