import { explanationSchema, reasonSchema, signalSchema } from '@leadline/domain';
import { z } from 'zod';
import { nameSchema, next, pageQuerySchema } from './fields';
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
const explanationUnderWay = z.strictObject({ run: z.string() });

export const SIGNAL_OPERATIONS = {
  'GET /v1/signals': operation({
    summary: 'Published signals, the last published first',
    access: 'reader',
    request: pageQuerySchema.extend({ strategy }),
    reply: z.object({ signals, next }),
    csv: { columns: COLUMNS, rows: (reply) => reply.signals },
  }),
  'GET /v1/signals/latest': operation({
    summary: "Each strategy's signal with the latest decision date, unless it is retracted",
    access: 'reader',
    request: z.strictObject({ strategy }),
    reply: z.object({ signals }),
    csv: { columns: COLUMNS, rows: (reply) => reply.signals },
    cached: true,
  }),
  'GET /v1/signals/{id}': operation({ summary: 'One signal', access: 'reader', reply: signalSchema }),
  'GET /v1/signals/{id}/explanation': operation({
    summary: 'What moved the signal since the decision before it',
    access: 'reader',
    reply: z.union([explanationSchema, explanationUnderWay]),
    pending: explanationUnderWay,
  }),
  'POST /v1/signals/{id}/retract': operation({
    summary: 'Withdraws a signal, and tells subscribers',
    access: 'operator',
    request: reasonSchema,
    reply: signalSchema,
  }),
};
