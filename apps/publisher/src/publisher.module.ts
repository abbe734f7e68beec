import { stageProviders } from '@leadline/host';
import { Module } from '@nestjs/common';
import { RedisStreamService } from './delivery/redis-stream.service';
import { WebhookService } from './delivery/webhook.service';
import { PublishProcessor } from './publish.processor';

@Module({
  providers: [...stageProviders('publisher', { publish: PublishProcessor }), WebhookService, RedisStreamService],
})
export class PublisherModule {}
