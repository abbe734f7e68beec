import {
  DELIVERY_STATUSES,
  deliveryViewSchema,
  lineSchema,
  newWebhookSchema,
  rotationSchema,
  webhookViewSchema,
} from '@leadline/domain';
import { z } from 'zod';
import { next, pageQuerySchema } from './fields';
import { operation } from './operation';

const webhookWithSecretSchema = webhookViewSchema.extend({ secret: z.string() });

export const WEBHOOK_OPERATIONS = {
  'GET /v1/webhooks': operation({
    summary: 'Every webhook',
    access: 'admin',
    reply: z.object({ webhooks: z.array(webhookViewSchema) }),
  }),
  'POST /v1/webhooks': operation({
    summary: 'Adds a webhook, whose secret is shown only once',
    access: 'admin',
    request: newWebhookSchema,
    reply: webhookWithSecretSchema,
    creates: true,
  }),
  'DELETE /v1/webhooks/{id}': operation({
    summary: 'Removes a webhook and its log',
    access: 'admin',
    reply: webhookViewSchema,
  }),
  'POST /v1/webhooks/{id}/enable': operation({
    summary: 'Sends again to a disabled webhook',
    access: 'admin',
    reply: webhookViewSchema,
  }),
  'POST /v1/webhooks/{id}/rotate': operation({
    summary: 'Makes a new secret',
    access: 'admin',
    request: rotationSchema,
    reply: webhookWithSecretSchema,
  }),
  'GET /v1/webhooks/{id}/deliveries': operation({
    summary: 'The delivery log, newest first',
    access: 'admin',
    request: pageQuerySchema.extend({ status: z.enum(DELIVERY_STATUSES).optional() }),
    reply: z.object({ deliveries: z.array(deliveryViewSchema), next }),
  }),
  'POST /v1/webhooks/{id}/replay': operation({
    summary: 'Sends events again',
    access: 'admin',
    request: z.strictObject({ event: lineSchema.optional().describe('By default, all that are not delivered') }),
    reply: z.object({ queued: z.int() }),
  }),
};
