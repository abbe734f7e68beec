import { RUN_RESULT_SCHEMAS, runRequestSchema, runStateSchema, type RunView } from '@leadline/domain';
import { z } from 'zod';
import { next, runPageQuerySchema } from './fields';
import { operation } from './operation';

const runsByKind = runRequestSchema.options.map((request) => {
  const kind = request.shape.kind.value;
  const result = RUN_RESULT_SCHEMAS[kind].nullable().describe('Null until the run is done, and in a list');
  return runStateSchema.extend({ request, result }).meta({ id: `${kind[0].toUpperCase()}${kind.slice(1)}Run` });
});

/** Each kind of request goes with its own kind of result. */
export const runSchema: z.ZodType<RunView> = z.union(runsByKind).meta({ id: 'Run' });

export const RUN_OPERATIONS = {
  'GET /v1/runs': operation({
    summary: 'Runs, newest first',
    access: 'reader',
    request: runPageQuerySchema.extend({
      kind: z.enum(runRequestSchema.options.map(({ shape }) => shape.kind.value)).optional(),
    }),
    reply: z.object({ runs: z.array(runSchema), next }),
  }),
  'POST /v1/runs': operation({
    summary: 'Starts a run',
    access: 'operator',
    request: runRequestSchema,
    reply: runSchema,
    creates: true,
  }),
  'GET /v1/runs/{id}': operation({ summary: 'One run, with its result', access: 'reader', reply: runSchema }),
  'POST /v1/runs/{id}/cancel': operation({ summary: 'Stops a run', access: 'operator', reply: runSchema }),
  'POST /v1/runs/{id}/retry': operation({
    summary: 'Starts a new run with the same request',
    access: 'operator',
    reply: runSchema,
    creates: true,
  }),
};
