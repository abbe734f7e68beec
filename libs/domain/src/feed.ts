import { z } from 'zod';
import { durationSchema } from './scalars';

export const seriesSettingsSchema = z.strictObject({
  lag: durationSchema
    .optional()
    .describe("Days from a period's end to its release, where the source gives no vintages"),
  staleAfter: durationSchema.optional().describe('Days that the newest value stays usable after its expected release'),
});
export type SeriesSettings = z.infer<typeof seriesSettingsSchema>;

const commonFeedKeys = {
  description: z.string().optional(),
  simulated: z.boolean().default(false).describe('Marks every result that reads this feed'),
  series: z.record(z.string(), seriesSettingsSchema).default({}),
};

export const feedSchema = z.discriminatedUnion('source', [
  z.strictObject({
    source: z.literal('file'),
    path: z.string().describe('A file or glob, relative to the workspace'),
    ...commonFeedKeys,
  }),
]);
export type Feed = z.infer<typeof feedSchema>;
