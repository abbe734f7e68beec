import { setTimeout } from 'node:timers/promises';
import type { RunView, Signal } from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import { ConflictException, Injectable } from '@nestjs/common';

const PATIENCE_MILLISECONDS = 10_000;
const POLL_MILLISECONDS = 100;
/** A failure is served for this long, so that readers cannot start runs without end. */
const RETRY_MILLISECONDS = 60_000;

/** Explains each signal once. The run's stored result answers from then on. */
@Injectable()
export class ExplanationService {
  private readonly awaited = new Map<string, Promise<RunView<'explain'>>>();

  constructor(
    private readonly platform: Platform,
    private readonly desk: StoreDesk,
  ) {}

  /** The run has no result if it is still going. */
  explain(signal: Signal): Promise<RunView<'explain'>> {
    const run = this.awaited.get(signal.id) ?? this.await(signal).finally(() => this.awaited.delete(signal.id));
    this.awaited.set(signal.id, run);
    return run;
  }

  private async await(signal: Signal): Promise<RunView<'explain'>> {
    let run = (await this.earlierRun(signal)) ?? (await this.desk.startRun({ kind: 'explain', signal: signal.id }));
    for (const end = Date.now() + PATIENCE_MILLISECONDS; run.status === 'running' && Date.now() < end;) {
      await setTimeout(POLL_MILLISECONDS);
      run = await this.desk.run(run.id);
    }
    if (run.error !== null) throw new ConflictException(`Signal ${signal.id} could not be explained: ${run.error}`);
    return run as RunView<'explain'>;
  }

  private async earlierRun({ strategy, id }: Signal): Promise<RunView | undefined> {
    const runId = await this.platform.store.runHistory.explanationOf(strategy, id);
    if (runId === undefined) return undefined;
    const run = await this.desk.run(runId);
    return run.error !== null && Date.now() - Date.parse(run.finishedAt ?? '') > RETRY_MILLISECONDS ? undefined : run;
  }
}
