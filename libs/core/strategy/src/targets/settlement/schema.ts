import { z } from 'zod';

export const settlementTargetSchema = z.strictObject({
  type: z.literal('settlement'),
  price: z.string().describe('The series of daily next-quarter FFA quotes'),
  spot: z.string().describe('The daily index that the contract settles on'),
});
