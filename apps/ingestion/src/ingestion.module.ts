import { Platform } from '@leadline/pipeline';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { FeedLoaderService } from './feed-loader.service';
import { PlannerService } from './planner.service';
import { PruningService } from './pruning.service';

@Module({ providers: [FeedLoaderService, PlannerService, PruningService] })
export class IngestionModule implements OnApplicationBootstrap {
  constructor(
    private readonly platform: Platform,
    private readonly loader: FeedLoaderService,
    private readonly planner: PlannerService,
  ) {}

  onApplicationBootstrap(): void {
    this.platform.serve(
      'ingestion',
      async ({ run, payload, signal }) =>
        run.request.kind === 'ingest'
          ? { output: await this.loader.load((payload as { feed: string }).feed, run.request, signal) }
          : { plan: await this.planner.plan(run) },
      // Feeds mostly wait on other servers, and a slow one should hold up no other.
      { concurrency: 64, seldomComputes: true },
    );
  }
}
