import {
  Cache,
  pinnedHistories,
  requirePlan,
  ThreadPool,
  type JobResult,
  type Processor,
  type Task,
} from '@leadline/pipeline';
import { Store } from '@leadline/store';
import { Injectable } from '@nestjs/common';

/** Solves an allocation's defensive and offensive portfolios for each date of some refits. */
@Injectable()
export class SolvePortfoliosProcessor implements Processor<'solve-portfolios'> {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
  ) {}

  async process({ run, payload: { segments } }: Task<'solve-portfolios'>): Promise<JobResult<'solve-portfolios'>> {
    const { setup, pin } = requirePlan(run);
    const { signal } = setup.strategy;
    if (signal.type !== 'allocation') return {};
    const histories = await pinnedHistories(this.store, pin);
    const groups = segments.map(({ dates }) => dates);
    const choices = await this.pool.run('solvePortfolios', setup, histories, signal, groups);
    await this.cache.portfolios.put(
      segments.flatMap(({ portfolios }, at) => (portfolios === undefined ? [] : [[portfolios, choices[at]]])),
    );
    return {};
  }
}
