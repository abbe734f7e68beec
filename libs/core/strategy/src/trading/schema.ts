import { CONTRACT_PATTERN } from '@leadline/series';
import { z } from 'zod';

export const DEFAULT_CAPITAL = 100_000_000;

export const capital = z
  .number()
  .positive()
  .optional()
  .describe('The money that lots and profits are for. By default, 100 million');

export const costPerLot = z.number().min(0).optional().describe('A further cost of each lot bought or sold, in money');

export const contractSchema = z
  .string({
    error: ({ input }) =>
      input === undefined ? 'say which contract is quoted. For the next quarter, add `contract: quarter+1`' : undefined,
  })
  .regex(CONTRACT_PATTERN, 'expected month+N, quarter+N or year+N, such as quarter+1')
  .describe('month+N, quarter+N or year+N, where N is 0 for the period that is running');

export const curveSchema = z
  .array(z.string().nullable())
  .min(1)
  .max(100)
  .describe("The tenor's daily quotes from the running period outwards, with null for one that nobody quotes");

export const instrumentSchema = z.strictObject({
  type: z.literal('ffa'),
  spot: z.string().describe('The daily index that the contracts settle on'),
  contract: contractSchema,
  quotes: curveSchema,
});
