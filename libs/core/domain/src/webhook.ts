import { z } from 'zod';
import { scopeSchema } from './access';
import type { PageQuery } from './page';
import { lineSchema } from './scalars';

export const WEBHOOK_FORMATS = ['cloudevents', 'slack'] as const;
export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const;

export const newWebhookSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: 'expected an http:// or https:// address' }).max(2000),
  label: lineSchema.optional(),
  format: z.enum(WEBHOOK_FORMATS).optional().describe('By default, cloudevents'),
  strategies: scopeSchema.optional().describe('By default, every strategy'),
  changesOnly: z.boolean().optional().describe('Leaves out signals that repeat the call before them'),
  includeExpired: z.boolean().optional().describe('Also sends signals that had expired when they were published'),
});
export type NewWebhook = z.infer<typeof newWebhookSchema>;

export const webhookViewSchema = z.object({
  id: z.string(),
  url: z.string().describe('Without the parts that may be secret'),
  label: z.string(),
  format: z.enum(WEBHOOK_FORMATS),
  strategies: scopeSchema.nullable(),
  changesOnly: z.boolean(),
  includeExpired: z.boolean(),
  disabled: z
    .boolean()
    .describe('The receiver answered 410, or the store is a copy. Deliveries wait until it is enabled'),
  createdAt: z.iso.datetime(),
});
export type WebhookView = z.infer<typeof webhookViewSchema>;

const attemptSchema = z.object({
  at: z.iso.datetime(),
  status: z.int().nullable().describe("The receiver's HTTP status"),
  error: z.string().nullable().describe('Why there was no answer'),
  milliseconds: z.int(),
});
export type DeliveryAttempt = z.infer<typeof attemptSchema>;

export const deliveryViewSchema = z.object({
  event: z.string().describe('The `webhook-id`'),
  type: z.string(),
  strategy: z.string(),
  status: z.enum(DELIVERY_STATUSES),
  nextAttemptAt: z.iso.datetime().nullable(),
  attempts: z.array(attemptSchema).describe('The last 20, oldest first'),
});
export type DeliveryView = z.infer<typeof deliveryViewSchema>;

export type DeliveryQuery = PageQuery & { status?: DeliveryView['status'] };

export const rotationSchema = z.strictObject({
  overlapHours: z.int().min(0).max(720).optional().describe('How long the old secret signs too; by default, 24'),
});
export type Rotation = z.infer<typeof rotationSchema>;
