import { z } from 'zod';
import { checksSchema } from './checks';
import { readSettingsSchema } from './read-settings';
import { durationSchema, timeZoneSchema } from './scalars';

export const seriesSettingsSchema = z.strictObject({
  lag: durationSchema
    .optional()
    .describe("Days from a period's end to its release, where the source gives no vintages"),
  staleAfter: durationSchema.optional().describe('Days that the newest value stays usable after its expected release'),
  checks: checksSchema.optional().describe("Each takes the place of the feed's check of the same name"),
  description: z.string().optional().describe('What the series measures, for people'),
  from: z.string().min(1).optional().describe("The series' name at the source, where that differs"),
  revised: z.boolean().optional().describe("Takes the place of the feed's `revised` for this series"),
  fileOnly: z.boolean().optional().describe('FRED does not have this series: a fred feed reads it from `path`'),
});
export type SeriesSettings = z.infer<typeof seriesSettingsSchema>;

const scheduleSchema = z.strictObject({
  cron: z.string().min(1).max(200).describe('Minute, hour, day, month and weekday, such as "30 8 * * 1-5"'),
  timeZone: timeZoneSchema.optional().describe('Such as Europe/London (UTC)'),
});
export type FeedSchedule = z.infer<typeof scheduleSchema>;

const commonFeedKeys = {
  schedule: scheduleSchema.optional().describe('When a running server loads the feed'),
  checks: checksSchema.optional().describe('What makes a vintage suspect'),
  description: z.string().optional().describe('What the feed holds, for people'),
  simulated: z.boolean().default(false).describe('Marks every result that reads this feed'),
  revised: z
    .boolean()
    .optional()
    .describe(
      'False if released values never change, so that their history can prove an edge. By default only daily series are so',
    ),
  whenMissing: z
    .string()
    .optional()
    .describe('What to tell a user whose strategy needs a listed series that is absent'),
  series: z.record(z.string(), seriesSettingsSchema).default({}).describe('Settings for each series, by name'),
};

const read = readSettingsSchema.optional().describe('How to read the data, where it cannot be inferred');

const requestKeys = {
  timeoutSeconds: z.number().positive().max(3600).optional().describe('The longest that one attempt may take (60)'),
  retries: z.int().min(0).max(10).optional().describe('Further attempts after a fault that may pass (4)'),
};

const headers = z
  .record(z.string(), z.string())
  .optional()
  .describe('Request headers; ${NAME} stands for an environment variable');

export const feedSchema = z.discriminatedUnion('source', [
  z.strictObject({
    source: z.literal('file').describe('Files in the workspace'),
    path: z.string().min(1).describe('A file, glob or drop folder, relative to the workspace'),
    read,
    ...commonFeedKeys,
  }),
  z.strictObject({
    source: z.literal('http').describe('A file at a URL'),
    url: z.string().min(1).describe('The address; ${NAME} stands for an environment variable'),
    headers,
    read,
    ...requestKeys,
    ...commonFeedKeys,
  }),
  z.strictObject({
    source: z.literal('postgres').describe('A query against PostgreSQL'),
    connection: z
      .string()
      .regex(/^\$\{\w+\}$/, { error: 'expected the variable that holds the URL, such as ${WAREHOUSE_URL}' })
      .describe('The environment variable that holds the connection URL, written as ${NAME}'),
    query: z.string().min(1).describe('One statement, run read-only, whose result is read as a table'),
    read,
    ...requestKeys,
    ...commonFeedKeys,
  }),
  z.strictObject({
    source: z.literal('fred').describe('Every series under `series`, by its FRED id, with its vintages'),
    apiKey: z
      .string()
      .regex(/^\$\{\w+\}$/, { error: 'expected the variable that holds the key, such as ${FRED_API_KEY}' })
      .optional()
      .describe('The environment variable that holds the key (${FRED_API_KEY})'),
    url: z.string().min(1).optional().describe("The API's root, for a mirror (https://api.stlouisfed.org/fred)"),
    path: z.string().min(1).optional().describe('The files that hold the series marked fileOnly'),
    read,
    ...requestKeys,
    ...commonFeedKeys,
  }),
  z.strictObject({
    source: z.literal('sdmx').describe('An SDMX 2.1 REST service'),
    url: z.string().min(1).describe("The service's root, such as https://data-api.ecb.europa.eu/service"),
    flow: z.string().min(1).describe('The dataflow, such as EXR'),
    key: z.string().min(1).describe('The series key, such as M.USD+JPY.EUR.SP00.A'),
    startPeriod: z.coerce.string<string | number>().optional().describe('The first period to ask for, such as 1999-01'),
    headers,
    read,
    ...requestKeys,
    ...commonFeedKeys,
  }),
  z.strictObject({
    source: z.literal('push').describe('Files sent to the API'),
    read,
    ...commonFeedKeys,
  }),
  z.strictObject({
    source: z.literal('custom').describe("A desk's own connector"),
    module: z.string().min(1).describe('The TypeScript file whose default export is the connector'),
    options: z.record(z.string(), z.json()).optional().describe('Passed to the connector as they are'),
    read,
    ...commonFeedKeys,
  }),
]);
export type Feed = z.infer<typeof feedSchema>;
export type FeedOf<Source extends Feed['source']> = Extract<Feed, { source: Source }>;
