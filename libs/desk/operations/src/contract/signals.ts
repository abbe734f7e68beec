import { explanationSchema, reasonSchema, signalSchema, toTable } from '@leadline/domain';
import { z } from 'zod';
import { nameSchema, next, pageQuerySchema, underWaySchema } from './fields';
import { operation } from './operation';

const strategy = nameSchema.optional();
const signals = z.array(signalSchema);
const COLUMNS = [
  'strategy',
  'asOf',
  'validUntil',
  'summary',
  'edge',
  'simulated',
  'id',
  'corrects',
  'retraction.reason',
  'replacedBy',
  'knownOn',
  'tradable',
];

export const SIGNAL_OPERATIONS = {
  'GET /v1/signals': operation({
    summary: 'Published signals, the last published first',
    access: 'reader',
    request: pageQuerySchema.extend({ strategy }),
    reply: z.object({ signals, next }),
    csv: (reply) => toTable(reply.signals, COLUMNS),
  }),
  'GET /v1/signals/latest': operation({
    summary: "Each strategy's signal with the latest decision date, unless it is retracted",
    access: 'reader',
    request: z.strictObject({ strategy }),
    reply: z.object({ signals }),
    csv: (reply) => toTable(reply.signals, COLUMNS),
    cached: true,
  }),
  'GET /v1/signals/{id}': operation({ summary: 'One signal', access: 'reader', reply: signalSchema }),
  'GET /v1/signals/{id}/explanation': operation({
    summary: 'What moved the signal since the decision before it',
    access: 'reader',
    reply: z.union([explanationSchema, underWaySchema]),
    pending: underWaySchema,
  }),
  'POST /v1/signals/{id}/retract': operation({
    summary: 'Withdraws a signal, and tells subscribers',
    access: 'operator',
    request: reasonSchema,
    reply: signalSchema,
  }),
};
