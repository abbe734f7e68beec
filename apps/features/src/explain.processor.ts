import {
  Cache,
  findUnmadeUpstream,
  pinnedHistories,
  requirePlan,
  RunInputs,
  signalPin,
  ThreadPool,
  type JobResult,
  type Processor,
  type Task,
} from '@leadline/pipeline';
import { Store } from '@leadline/store';
import { compileStrategy, hashJson, loadRefits, type DecisionState, type ResolvedStrategy } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';

/** Splits the move from the decision before a signal into its causes. */
@Injectable()
export class ExplainProcessor implements Processor<'explain'> {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run, payload: { signal } }: Task<'explain'>): Promise<JobResult<'explain'>> {
    const { walk, segments } = await this.inputs.walkForward(run);
    const { setup, histories } = walk;
    const refits = await loadRefits(this.cache, segments.slice(-2), [...walk.outputs.keys()]);
    const [now, lastScheduled] = refits
      .flatMap(({ dates, fits }) => dates.map((date) => ({ date, histories, fits })))
      .reverse();
    const before = (await this.previousSignal(setup, signal)) ?? lastScheduled;
    return { output: { signal, ...(await this.pool.run('explain', walk, now, before)) } };
  }

  /** What the signal before this one knew, unless the strategy or its assets have changed since. */
  private async previousSignal(setup: ResolvedStrategy, id: string): Promise<DecisionState | undefined> {
    const { store, cache } = this;
    const previous = (await store.signals.previous([await store.signals.require(id)])).at(0);
    const run = previous && (await store.runs.find(previous.lineage.run));
    if (!run || hashJson(requirePlan(run).setup) !== hashJson(setup)) return undefined;
    const pin = signalPin(requirePlan(run).pin, previous);
    const models = compileStrategy(setup).models.map(({ name }) => name);
    const fits = await cache.loadSignalFits(previous.lineage.model, models);
    if (fits.size < models.length || (await findUnmadeUpstream(store, pin)) !== undefined) return undefined;
    return { date: pin.to, histories: await pinnedHistories(store, pin), fits };
  }
}
