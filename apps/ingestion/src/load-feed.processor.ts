import type { JobResult, Processor, Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';
import { FeedLoaderService } from './feed-loader.service';

/** Loads one feed, or amends what it has stored. */
@Injectable()
export class LoadFeedProcessor implements Processor<'load-feed'> {
  constructor(private readonly loader: FeedLoaderService) {}

  async process(task: Task<'load-feed'>): Promise<JobResult<'load-feed'>> {
    const { payload, signal } = task;
    task.report(0, `loading the feed ${payload.feed}`);
    return { output: await this.loader.load(payload.feed, payload, signal) };
  }
}
