import { dateSchema, timeZoneSchema, type Frequency } from '@leadline/domain';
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

export const everySchema = z.enum(['day', 'week', 'month', 'quarter', 'year']);
export type Every = z.infer<typeof everySchema>;

export const FREQUENCY_OF: Record<Every, Frequency> = {
  day: 'daily',
  week: 'weekly',
  month: 'monthly',
  quarter: 'quarterly',
  year: 'annual',
};

export const decideSchema = z.strictObject({
  every: everySchema.describe("On each period's last day; `day` is Monday to Friday"),
  from: dateSchema.refine((date) => date >= '1800', 'expected a date after 1800'),
  cutoff: z.iso
    .time({ precision: -1, error: 'expected a time such as "18:00"' })
    .optional()
    .describe('When a date counts as passed. By default, at its end'),
  timeZone: timeZoneSchema.default('UTC'),
});
export type Decide = z.infer<typeof decideSchema>;
