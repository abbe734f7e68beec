import {
  dayAt,
  decisionOf,
  differencesBetween,
  formatDay,
  parseDay,
  Refusal,
  type Backtest,
  type Explanation,
  type ModelExport,
  type Replay,
  type RunResults,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { pinnedHistories, planOf, Platform } from '@leadline/pipeline';
import {
  hashOf,
  isSimulated,
  isUnfit,
  NUMERICS_VERSION,
  type DecisionState,
  type ResolvedStrategy,
} from '@leadline/strategy';
import { Injectable } from '@nestjs/common';
import type { RunData } from './run-data';

/** The results of runs that publish nothing. */
@Injectable()
export class InspectionService {
  constructor(
    private readonly platform: Platform,
    private readonly desk: StoreDesk,
  ) {}

  async backtest({ walk, segments }: RunData, from: string | undefined): Promise<Backtest> {
    const { numerics, cache, store } = this.platform;
    const [fits] = await cache.fitsOf(segments.slice(-1));
    const live = await store.signals.onTime(walk.setup.strategy.name);
    const backtest = await numerics.run('runBacktest', walk, {
      from: from === undefined ? -Infinity : parseDay(from),
      knownBy: dayAt(new Date()),
      fits,
      live,
    });
    if (backtest.decisions.length > 0) return backtest;
    throw new Refusal(
      `no decision could be made: ${backtest.gaps.at(-1)?.reason ?? 'there is no decision date in that range'}`,
    );
  }

  async scrambled({ walk }: RunData, asOf: string): Promise<RunResults['scrambled']> {
    const decisions = await this.platform.numerics.run('decisionsOf', walk);
    return { decision: decisions.find((decision) => decision.asOf === asOf) ?? null };
  }

  async replay(data: RunData, id: string): Promise<Replay> {
    const signal = await this.desk.signal(id);
    const { numerics } = signal.lineage;
    const published = decisionOf(signal);
    const { decision: recomputed } = await this.scrambled(data, signal.asOf);
    const differences = differencesBetween(published, recomputed);
    if (differences.length > 0 && numerics !== NUMERICS_VERSION)
      differences.push(`the signal was made with numerics ${numerics}, and this release has ${NUMERICS_VERSION}`);
    return { ok: differences.length === 0, signal: id, published, recomputed, differences };
  }

  async explain({ walk, segments }: RunData, id: string): Promise<Explanation> {
    const { numerics, cache } = this.platform;
    const { setup, histories } = walk;
    const refits = await cache.fitsOf(segments);
    const [now, lastScheduled] = refits
      .flatMap(({ dates, regime, network }) => dates.map((date) => ({ date, histories, regime, network })))
      .reverse();
    const before = (await this.previousSignal(setup, id)) ?? lastScheduled;
    return { signal: id, ...(await numerics.run('explain', setup, now, before)) };
  }

  async export({ walk, segments }: RunData): Promise<ModelExport> {
    const [{ network, dates }] = await this.platform.cache.fitsOf(segments.slice(-1));
    if (!network) throw new Refusal('the strategy has no network to export');
    if (isUnfit(network)) throw new Refusal(`there is no network for ${formatDay(dates[0])}: ${network.reason}`);
    const files = [...(await this.platform.numerics.run('exportNetwork', network))];
    return {
      refitOn: formatDay(dates[0]),
      simulated: isSimulated(walk),
      files: Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes).toString('base64')])),
    };
  }

  /** What the signal before this one knew, unless the strategy or its assets have changed since. */
  private async previousSignal(setup: ResolvedStrategy, id: string): Promise<DecisionState | undefined> {
    const { store, cache } = this.platform;
    const previous = (await store.signals.previous([await this.desk.signal(id)])).at(0);
    const run = previous && (await store.runs.find(previous.lineage.run));
    if (!run || hashOf(planOf(run).setup) !== hashOf(setup)) return undefined;
    const { pin } = planOf(run);
    const [{ regime, network }] = await cache.fitsOf([{ modelKey: previous.lineage.model }]);
    return { date: pin.to, histories: await pinnedHistories(store, pin), regime, network };
  }
}
