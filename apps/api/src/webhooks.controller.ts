import {
  DELIVERY_STATUSES,
  deliveryViewSchema,
  lineSchema,
  newWebhookSchema,
  rotationSchema,
  webhookViewSchema,
  type DeliveryQuery,
  type DeliveryView,
  type KeyView,
  type NewWebhook,
  type Page,
  type Rotation,
  type WebhookView,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Body, Controller, Delete, Get, HttpCode, HttpStatus, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Replies } from './describe';
import { Caller } from './key.guard';
import { pageQuerySchema, pageSchema } from './paging';

const withSecret = webhookViewSchema.extend({ secret: z.string() });
const logQuerySchema = pageQuerySchema.extend({ status: z.enum(DELIVERY_STATUSES).optional() });
const replaySchema = z.strictObject({
  event: lineSchema.optional().describe('By default, all that are not delivered'),
});
type Replay = z.infer<typeof replaySchema>;

@Controller('v1/webhooks')
export class WebhooksController {
  constructor(private readonly desk: StoreDesk) {}

  @Get()
  @Replies('Every webhook', z.object({ webhooks: z.array(webhookViewSchema) }))
  async list(): Promise<{ webhooks: WebhookView[] }> {
    return { webhooks: await this.desk.admin.webhooks() };
  }

  @Post()
  @Replies('Adds a webhook, whose secret is shown only once', withSecret, HttpStatus.CREATED)
  add(@Caller() key: KeyView, @Body({ schema: newWebhookSchema }) webhook: NewWebhook): Promise<WebhookView> {
    return this.desk.as(key).admin.addWebhook(webhook);
  }

  @Delete(':id')
  @Replies('Removes a webhook and its log', webhookViewSchema)
  remove(@Caller() key: KeyView, @Param('id') id: string): Promise<WebhookView> {
    return this.desk.as(key).admin.removeWebhook(id);
  }

  @Post(':id/enable')
  @HttpCode(HttpStatus.OK)
  @Replies('Sends again to a webhook that answered 410', webhookViewSchema)
  enable(@Caller() key: KeyView, @Param('id') id: string): Promise<WebhookView> {
    return this.desk.as(key).admin.enableWebhook(id);
  }

  @Post(':id/rotate')
  @HttpCode(HttpStatus.OK)
  @Replies('Makes a new secret', withSecret)
  rotate(
    @Caller() key: KeyView,
    @Param('id') id: string,
    @Body({ schema: rotationSchema.default({}) }) rotation: Rotation,
  ): Promise<WebhookView> {
    return this.desk.as(key).admin.rotateSecret(id, rotation);
  }

  @Get(':id/deliveries')
  @Replies('The delivery log, newest first', pageSchema('deliveries', deliveryViewSchema))
  deliveries(
    @Param('id') id: string,
    @Query({ schema: logQuerySchema }) query: DeliveryQuery,
  ): Promise<Page<'deliveries', DeliveryView>> {
    return this.desk.admin.deliveries(id, query);
  }

  @Post(':id/replay')
  @HttpCode(HttpStatus.OK)
  @Replies('Sends events again', z.object({ queued: z.int() }))
  replay(
    @Caller() key: KeyView,
    @Param('id') id: string,
    @Body({ schema: replaySchema.default({}) }) { event }: Replay,
  ): Promise<{ queued: number }> {
    return this.desk.as(key).admin.replayDeliveries(id, event);
  }
}
