import { z } from 'zod';
import { exhibitSchema, scoresSchema } from './backtest';
import { dateSchema } from './scalars';

/** A study's own protocol, run on the workspace's data. It reads the future, so none of it is a track record. */
export const studySchema = z.object({
  strategy: z.string(),
  protocol: z.string(),
  source: z.string(),
  claim: z.string(),
  metric: z.string().describe("The key in `scores`, and in a backtest's, that the claim is about"),
  claimed: z.number().nullable().describe('Null where the study gives no single figure'),
  peeks: z.array(z.object({ name: z.string(), description: z.string() })),
  simulated: z.boolean(),
  from: dateSchema.describe('The first period of the sample'),
  to: dateSchema.describe('The last period of the sample'),
  scores: scoresSchema,
  comparisons: z
    .record(z.string(), scoresSchema)
    .describe('Naive rules and variations of the protocol, on the same rows'),
  warnings: z.array(z.string()),
  exhibits: z.record(z.string(), exhibitSchema),
});
export type Study = z.infer<typeof studySchema>;
