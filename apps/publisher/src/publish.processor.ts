import {
  dayAt,
  decisionOf,
  differencesBetween,
  formatDay,
  parseDay,
  Refusal,
  Waiting,
  type Signal,
} from '@leadline/domain';
import {
  Cache,
  RunInputs,
  ThreadPool,
  withVerdictTerms,
  type JobResult,
  type Processor,
  type Task,
} from '@leadline/pipeline';
import { Settings, todayOf } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { countVariants, gistOf, hashOf, isUnfit, lacksHistory, NUMERICS_VERSION } from '@leadline/strategy';
import { WorkspaceSource } from '@leadline/workspace';
import { Injectable } from '@nestjs/common';

/** `changed` alone would hide a change that fell on a date which was never published. */
function repeats(signal: Signal, last: Signal): boolean {
  return !signal.changed && !last.retraction && gistOf(last) === gistOf(signal);
}

@Injectable()
export class PublishProcessor implements Processor<'publish'> {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
    private readonly workspace: WorkspaceSource,
    private readonly settings: Settings,
  ) {}

  /** Publishing the same decision again leaves the first signal standing. A different one is a correction. */
  async process({ run }: Task<'publish'>): Promise<JobResult<'publish'>> {
    const { pin, segments, walk } = await this.inputs.walkForward(run);
    const { pool, store, settings, cache } = this;
    const judged = await withVerdictTerms(walk, store, this.workspace);
    const call = await pool.run('latestSignal', judged, pin.to);
    if (isUnfit(call))
      throw new (lacksHistory(call) ? Waiting : Refusal)(`no signal for ${formatDay(pin.to)}: ${call.reason}`);

    const { strategy } = walk.setup;
    const { decision, ...facts } = call;
    const { modelKey, dates } = segments[segments.length - 1];
    const lineage = {
      run: run.id,
      strategyHash: hashOf(strategy),
      ledger: pin.ledger,
      model: modelKey,
      refitOn: formatDay(dates[0]),
      engine: strategy.network?.device ?? 'cpu',
      numerics: NUMERICS_VERSION,
      variants: countVariants(judged),
    };
    const now = new Date();
    const validUntil = parseDay(facts.validUntil);

    await cache.keepForSignal(segments);
    // The live record goes by the real clock, so that no setting can backdate a signal into it.
    const signal = await store.signals.publish({
      strategy: strategy.name,
      asOf: decision.asOf,
      onTime: dayAt(now) <= validUntil,
      repeats,
      compose: (standing): Signal => {
        if (standing && standing.lineage.ledger > pin.ledger) return standing;
        if (standing?.simulated === facts.simulated && differencesBetween(decisionOf(standing), decision).length === 0)
          return standing;
        const corrects = standing?.id ?? null;
        const id = hashOf(strategy.name, decision, corrects).slice(0, 20);
        const expiredAtPublication = todayOf(settings) > validUntil;
        return {
          id,
          strategy: strategy.name,
          ...decision,
          publishedAt: now.toISOString(),
          ...facts,
          expiredAtPublication,
          corrects,
          lineage,
        };
      },
    });
    return { output: { signal, isNew: signal.lineage.run === run.id } };
  }
}
