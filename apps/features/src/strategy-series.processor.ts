import type { Day } from '@leadline/domain';
import {
  findCorrections,
  loadOwnRows,
  pinnedHistories,
  requirePlan,
  RunInputs,
  strategySeriesIn,
  strategySeriesKey,
  ThreadPool,
  upstreamRun,
  type JobResult,
  type Processor,
  type Task,
} from '@leadline/pipeline';
import type { Arrival } from '@leadline/series';
import { Store, type Run } from '@leadline/store';
import type { SeriesSources } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';

/** Turns the decisions of a strategy that the run's own reads into series. */
@Injectable()
export class StrategySeriesProcessor implements Processor<'strategy-series'> {
  constructor(
    private readonly store: Store,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({
    run: reader,
    payload: { strategy },
  }: Task<'strategy-series'>): Promise<JobResult<'strategy-series'>> {
    const { store, pool, inputs } = this;
    const { pin } = requirePlan(reader);
    if (!pin.upstream) throw new Error(`run ${reader.id} reads no strategy`);
    const { reads, strategies, until, revised } = pin.upstream;
    const wanted = [...reads, ...strategies.flatMap((each) => each.reads ?? [])].filter(
      (read) => read.strategy === strategy,
    );

    const run = upstreamRun(reader, strategy);
    const { walk } = await inputs.walkForward(run);
    const sources = {
      walk: { ...walk, ownRows: await loadOwnRows(store, pool, inputs, run), terms: { variantsTried: 1, revised } },
      corrected: await this.readCorrections(run),
    };
    const series = await pool.run(
      'makeStrategySeries',
      sources,
      [...new Set(wanted.map(({ output }) => output))],
      until,
    );
    await strategySeriesIn(store).put([[strategySeriesKey(pin, strategy), series]]);
    return {};
  }

  private async readCorrections(run: Run): Promise<SeriesSources['corrected']> {
    const { setup, pin } = requirePlan(run);
    const instants = await findCorrections(this.store, setup, pin);
    if (instants.size === 0) return undefined;
    const asTheyCame = await pinnedHistories(this.store, { ...pin, correctedBefore: -Infinity });
    const byInstant = new Map<number, Arrival>();
    for (const { arrivals = [] } of asTheyCame.values())
      arrivals.forEach((arrival) => arrival && byInstant.set(arrival.at, arrival));
    const arrivals = new Map<Day, Arrival>();
    for (const [date, at] of instants) {
      const arrival = byInstant.get(at);
      // A correction is hidden from every decision whose cutoff had passed when it came.
      if (arrival) arrivals.set(date, { ...arrival, hiddenUntil: at, isRebase: false });
    }
    const { walk } = await this.inputs.walkForward({ ...run, pin: { ...pin, correctedBefore: pin.to + 1 } });
    return { walk, arrivals, asTheyCame };
  }
}
