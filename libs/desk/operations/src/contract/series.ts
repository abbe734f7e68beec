import { dateSchema, revisionSchema, seriesSummarySchema, seriesViewSchema, toTable } from '@leadline/domain';
import { z } from 'zod';
import { next, pageQuerySchema } from './fields';
import { operation } from './operation';

const asOfQuerySchema = pageQuerySchema.extend({
  asOf: dateSchema.optional().describe("By default, the server's today"),
});

export const SERIES_OPERATIONS = {
  'GET /v1/series': operation({
    summary: 'The stored series',
    access: 'reader',
    request: pageQuerySchema,
    reply: z.object({ series: z.array(seriesSummarySchema), next }),
  }),
  'GET /v1/series/{name}': operation({
    summary: 'A series as it was known on a date, oldest period first',
    access: 'reader',
    request: asOfQuerySchema,
    reply: seriesViewSchema.extend({ next }),
    csv: ({ observations, simulated }) =>
      toTable(
        observations.map((row) => ({ ...row, simulated })),
        ['period', 'value'],
      ),
  }),
  'GET /v1/series/{name}/revisions': operation({
    summary: 'Every release of each period up to a date, oldest first',
    access: 'reader',
    request: asOfQuerySchema,
    reply: z.object({ revisions: z.array(revisionSchema), next }),
    csv: ({ revisions }) => toTable(revisions, ['period', 'releasedOn', 'value']),
  }),
};
