import { z } from 'zod';
import { contractSchema } from '../../trading/schema';

export const settlementTargetSchema = z.strictObject({
  type: z.literal('settlement'),
  contract: contractSchema,
  price: z.string().describe("That contract's daily FFA quotes"),
  spot: z.string().describe('The daily index that the contract settles on'),
});
