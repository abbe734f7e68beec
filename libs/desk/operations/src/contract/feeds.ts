import {
  batchSchema,
  feedStatusSchema,
  feedViewSchema,
  heldValuesSchema,
  quarantineEntrySchema,
  runStateSchema,
} from '@leadline/domain';
import { z } from 'zod';
import { flagSchema, nameSchema, next, pageQuerySchema } from './fields';
import { operation, uploadOperation } from './operation';
import { runSchema } from './runs';

const PUSH_MEGABYTES = 32;

const feedPageQuerySchema = pageQuerySchema.extend({ feed: nameSchema.optional() });
const amendment = { access: 'admin', reply: runSchema, creates: true } as const;

export const FEED_OPERATIONS = {
  'GET /v1/feeds': operation({
    summary: "The workspace's feeds",
    access: 'reader',
    request: pageQuerySchema,
    reply: z.object({ feeds: z.array(feedViewSchema), next }),
  }),
  'GET /v1/feeds/status': operation({
    summary: 'How each feed last fared, and when it is next due',
    access: 'admin',
    reply: z.object({ feeds: z.array(feedStatusSchema) }),
  }),
  'POST /v1/feeds/{name}/push': uploadOperation({
    summary: 'Loads a file into a push feed, and gives the finished run',
    access: 'admin',
    request: z.strictObject({
      restate: flagSchema.optional().describe("Start the feed's history anew from this file"),
    }),
    upload: {
      contentType: 'application/octet-stream',
      description: 'A file in any format that feeds read',
      limitBytes: PUSH_MEGABYTES * 2 ** 20,
      tooLarge: `A push may hold ${PUSH_MEGABYTES} MB at most. Gzip it, or split it`,
    },
    reply: runSchema,
    pending: runStateSchema.extend({ status: z.literal('running'), result: z.null() }),
  }),
  'GET /v1/batches': operation({
    summary: 'Batches, newest first',
    access: 'admin',
    request: feedPageQuerySchema,
    reply: z.object({ batches: z.array(batchSchema), next }),
  }),
  'POST /v1/batches/{id}/withdraw': operation({ summary: 'Starts the run that withdraws a batch', ...amendment }),
  'POST /v1/batches/{id}/restore': operation({ summary: 'Starts the run that undoes a withdrawal', ...amendment }),
  'GET /v1/quarantine': operation({
    summary: 'Suspect vintages, newest first',
    access: 'admin',
    request: feedPageQuerySchema.extend({ status: quarantineEntrySchema.shape.status.optional() }),
    reply: z.object({ entries: z.array(quarantineEntrySchema), next }),
  }),
  'GET /v1/quarantine/{id}': operation({
    summary: 'A suspect vintage, with its values beside the stored ones',
    access: 'admin',
    request: pageQuerySchema,
    reply: heldValuesSchema.extend({ next }),
  }),
  'POST /v1/quarantine/{id}/undo': operation({
    summary: 'Starts the run that puts a released vintage back in quarantine',
    ...amendment,
  }),
  'POST /v1/quarantine/{id}/release': operation({
    summary: 'Starts the run that loads a suspect vintage',
    ...amendment,
  }),
  'POST /v1/quarantine/{id}/drop': operation({ summary: 'Starts the run that drops a suspect vintage', ...amendment }),
};
