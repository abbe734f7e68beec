import { toDecision, differencesBetween } from '@leadline/domain';
import { RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Store } from '@leadline/store';
import { explainNumericsChange, NUMERICS_VERSION } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';

/** Compares a published signal with the same decision, computed again from what the signal saw. */
@Injectable()
export class ReplayProcessor implements Processor<'replay'> {
  constructor(
    private readonly store: Store,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run, payload }: Task<'replay'>): Promise<JobResult<'replay'>> {
    const signal = await this.store.signals.require(payload.signal);
    const { walk } = await this.inputs.walkForward(run);
    const published = toDecision(signal);
    const recomputed = (await this.pool.run('makeDecisions', walk)).find(({ asOf }) => asOf === signal.asOf) ?? null;
    // A field that decisions have gained since the signal was published is no difference.
    const differences = differencesBetween({ ...recomputed, ...published }, recomputed);
    if (differences.length > 0)
      differences.push(...explainNumericsChange(signal.type, signal.lineage.numerics, NUMERICS_VERSION));
    return {
      output: {
        ok: differences.length === 0,
        signal: signal.id,
        topic: signal.topic,
        published,
        recomputed,
        differences,
      },
    };
  }
}
