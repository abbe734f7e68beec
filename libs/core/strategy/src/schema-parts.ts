import { z } from 'zod';

export const identifierSchema = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'use letters, digits and underscores, starting with a letter');

export const expressionSchema = z.string().max(2000);

export const scaleSchema = z.strictObject({
  by: z.enum(['median', 'mean', 'none']).default('median').describe('Median and MAD, mean and deviation, or as it is'),
  clip: z.number().positive().optional().describe('The largest scaled value, in either direction'),
});
export type Scale = z.infer<typeof scaleSchema>;

export const binCountSchema = z.int().min(2).max(32);

export const probabilitySchema = z.number().min(0).max(1);

export const costBasisPoints = z.number().min(0).default(10).describe('Cost of each trade, as a share of its value');
