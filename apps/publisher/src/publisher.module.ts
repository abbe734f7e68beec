import { Platform, type Task } from '@leadline/pipeline';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { RedisStreamService } from './delivery/redis-stream.service';
import { WebhookService } from './delivery/webhook.service';
import { InspectionService } from './inspection.service';
import { PublicationService } from './publication.service';
import { loadRunData, type RunData } from './run-data';

@Module({ providers: [InspectionService, PublicationService, WebhookService, RedisStreamService] })
export class PublisherModule implements OnApplicationBootstrap {
  constructor(
    private readonly platform: Platform,
    private readonly publication: PublicationService,
    private readonly inspection: InspectionService,
  ) {}

  onApplicationBootstrap(): void {
    this.platform.serve('publisher', (task) => this.conclude(task));
  }

  private async conclude({ run }: Task): Promise<{ output: unknown }> {
    const { cache } = this.platform;
    const output = await this.resultOf(await loadRunData(this.platform, run));
    await Promise.all([cache.features.removePrefixed(run.id), cache.members.removePrefixed(run.id)]);
    return { output };
  }

  /** Only a live run publishes. */
  private resultOf(data: RunData): Promise<unknown> {
    const { request } = data.run;
    switch (request.kind) {
      case 'live':
        return this.publication.publish(data);
      case 'backtest':
        return this.inspection.backtest(data, request.from);
      case 'scrambled':
        return this.inspection.scrambled(data, request.asOf);
      case 'replay':
        return this.inspection.replay(data, request.signal);
      case 'explain':
        return this.inspection.explain(data, request.signal);
      case 'export':
        return this.inspection.export(data);
      default:
        throw new Error(`a run of kind ${request.kind} never reaches the publisher`);
    }
  }
}
