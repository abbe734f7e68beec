import { applicationSchema, checkSchema, pruneRequestSchema, pruningSchema, queueBoardSchema } from '@leadline/domain';
import { ARCHIVE_LIMITS } from '@leadline/workspace';
import { z } from 'zod';
import { flagSchema } from './fields';
import { operation, uploadOperation } from './operation';

export const UPKEEP_OPERATIONS = {
  'GET /v1/queues': operation({
    summary: "Each stage's queue, its workers, and the open tasks",
    access: 'admin',
    reply: queueBoardSchema,
  }),
  'GET /v1/checks': operation({
    summary: 'What `leadline doctor` checks',
    access: 'admin',
    reply: z.object({ checks: z.array(checkSchema) }),
  }),
  'PUT /v1/workspace': uploadOperation({
    summary: "Checks a workspace, and makes it the cluster's next version",
    access: 'admin',
    request: z.strictObject({ dryRun: flagSchema.optional().describe('Say what would change, and stop') }),
    upload: {
      contentType: 'application/zip',
      description: 'A zip file of feeds/, strategies/ and data/',
      limitBytes: ARCHIVE_LIMITS.bytes,
      tooLarge: `A workspace may hold ${ARCHIVE_LIMITS.bytes / 2 ** 20} MB at most`,
    },
    reply: applicationSchema,
  }),
  'GET /v1/backup': operation({
    summary: "All that the store holds, with the webhooks' secrets",
    access: 'admin',
    reply: z.custom<AsyncIterable<Uint8Array>>(),
    download: 'application/gzip',
  }),
  'POST /v1/prune': operation({
    summary: 'Removes old runs, deliveries and cached work, and counts them',
    access: 'admin',
    request: pruneRequestSchema,
    reply: pruningSchema,
  }),
};
