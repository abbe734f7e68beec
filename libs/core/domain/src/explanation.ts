import { z } from 'zod';
import { dateSchema } from './scalars';

export const explanationSchema = z.object({
  signal: z.string(),
  measure: z.string().describe('The number that is explained, such as "probability of recession"'),
  asOf: dateSchema,
  previousAsOf: dateSchema.nullable(),
  value: z.number(),
  previousValue: z.number().nullable(),
  releases: z
    .array(z.object({ series: z.string(), newPeriods: z.int(), revisedPeriods: z.int(), effect: z.number() }))
    .describe("`effect` is that of the series' new periods. With the three other effects, these add up to the move"),
  revisionEffect: z.number(),
  refitEffect: z.number().describe('The effect of new parameters'),
  timeEffect: z.number().describe('The effect of time passing with no news: windows move on, and values go stale'),
  inputs: z.array(z.object({ name: z.string(), value: z.number().nullable(), previousValue: z.number().nullable() })),
});
export type Explanation = z.infer<typeof explanationSchema>;
