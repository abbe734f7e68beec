import {
  dayAt,
  decisionOf,
  differencesBetween,
  formatDay,
  parseDay,
  Refusal,
  Waiting,
  type RunResults,
  type Signal,
} from '@leadline/domain';
import { Platform } from '@leadline/pipeline';
import { todayOf } from '@leadline/runtime';
import { gistOf, hashOf, isUnfit, lacksHistory, NUMERICS_VERSION } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';
import type { RunData } from './run-data';

/** `changed` alone would hide a change that fell on a date which was never published. */
function repeats(signal: Signal, last: Signal): boolean {
  return !signal.changed && !last.retraction && gistOf(last) === gistOf(signal);
}

@Injectable()
export class PublicationService {
  constructor(private readonly platform: Platform) {}

  /** Publishing the same decision again leaves the first signal standing. A different one is a correction. */
  async publish({ run, pin, segments, walk }: RunData): Promise<RunResults['live']> {
    const { numerics, store, settings, cache } = this.platform;
    const call = await numerics.run('latestSignal', walk, pin.to);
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
    return { signal, isNew: signal.lineage.run === run.id };
  }
}
