import { z } from 'zod';
import { costBasisPoints, probabilitySchema } from '../../schema-parts';
import { signalSource } from '../source';

const boundsSchema = z
  .strictObject({ min: z.number().default(0), max: z.number().default(1) })
  .refine(({ min, max }) => min <= max, 'min is above max')
  .prefault({});

export const allocationSignalSchema = z.strictObject({
  type: z.literal('allocation'),
  ...signalSource,
  state: z.string().optional().describe('The state whose probability to follow, where `from` is a regime model'),
  defensiveAbove: probabilitySchema.default(0.5),
  riskFree: z.string().optional().describe('A feature: the rate on cash, in percent a year'),
  window: z.int().min(20).max(10_000).default(756).describe('Days of returns behind the moments'),
  excessReturnFloor: z.number().default(0.02),
  volatilityCap: z.number().positive().default(0.12),
  weights: boundsSchema.describe('Bounds on each asset'),
  cash: boundsSchema,
  costBasisPoints,
});
