import { z } from 'zod';
import { costBasisPoints } from '../../schema-parts';
import { capital, costPerLot, DEFAULT_CAPITAL } from '../../trading/schema';
import { signalSource } from '../source';

export const holdingsSignalSchema = z.strictObject({
  type: z.literal('holdings'),
  ...signalSource,
  volatilityTarget: z
    .number()
    .positive()
    .max(5, 'expected a share a year, such as 0.15 for 15%')
    .optional()
    .describe('Scale the weights to this volatility a year. Without it, `from` is the share of capital itself'),
  volatilityDays: z.int().min(14).max(3660).default(91).describe('Calendar days of returns behind the volatility'),
  maxWeight: z.number().positive().optional().describe('The largest share of capital in one asset, long or short'),
  maxGross: z
    .number()
    .positive()
    .optional()
    .describe('The largest sum of long and short weights. With a volatility target, the default is 10'),
  band: z.number().min(0).default(0).describe('Leave an asset alone while its weight is this close to its target'),
  capital: capital.default(DEFAULT_CAPITAL),
  riskFree: z.string().optional().describe('A feature: the rate on cash, in percent a year'),
  costBasisPoints,
  costPerLot,
});
