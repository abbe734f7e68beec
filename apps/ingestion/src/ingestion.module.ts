import { stageProviders } from '@leadline/host';
import { Module } from '@nestjs/common';
import { FeedLoaderService } from './feed-loader.service';
import { LoadFeedProcessor } from './load-feed.processor';
import { PruningService } from './pruning.service';

@Module({
  providers: [
    // Feeds mostly wait on other servers, and a slow one should hold up no other.
    ...stageProviders('ingestion', { 'load-feed': LoadFeedProcessor }, () => ({ concurrency: 64 })),
    FeedLoaderService,
    PruningService,
  ],
})
export class IngestionModule {}
