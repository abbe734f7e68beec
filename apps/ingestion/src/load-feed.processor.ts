import type { JobResult, Processor, Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';
import { FeedLoaderService } from './feed-loader.service';

/** Loads one feed, or amends what it has stored. */
@Injectable()
export class LoadFeedProcessor implements Processor<'load-feed'> {
  constructor(private readonly loader: FeedLoaderService) {}

  async process({ payload, signal }: Task<'load-feed'>): Promise<JobResult<'load-feed'>> {
    return { output: await this.loader.load(payload.feed, payload, signal) };
  }
}
