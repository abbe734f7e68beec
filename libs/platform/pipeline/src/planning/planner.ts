import { didYouMean, formatDay, parseDay, Refusal, Waiting, type Day, type RunRequest } from '@leadline/domain';
import { nowOf, todayOf, type Settings } from '@leadline/runtime';
import { lastRelease, type Histories } from '@leadline/series';
import type { NewTask, Pin, Run, Store } from '@leadline/store';
import {
  CompiledStrategy,
  dateOnOrAfter,
  dateOnOrBefore,
  lastPassedDay,
  type Segment,
  type Strategy,
} from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';
import type { Cache, Chunk } from '../cache';
import type { StrategyRequest } from '../jobs';
import { pinnedHistories, requirePlan } from '../pinned';
import { TaskGraph } from '../tasks/task-graph';
import type { ThreadPool } from '../threads/thread-pool';
import { adviceFor } from './missing-series';

type FreshRequest = Extract<RunRequest, { strategy: string }>;
type LookBack = Extract<RunRequest, { kind: 'replay' | 'explain' | 'scrambled' }>;
type TrainingJob = 'fit-regime' | 'fit-network' | 'fit-network-cuda';

const PORTFOLIO_REFITS_PER_JOB = 48;

/** Pins the data that a run may see, and lays out the work that is not in the cache. */
export class Planner {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly workspace: WorkspaceSource,
    private readonly settings: Settings,
  ) {}

  async plan({ id, strategy }: Run, request: StrategyRequest): Promise<{ pin: Pin; tasks: NewTask[] }> {
    if (!strategy) throw new Error(`run ${id} has no strategy to plan`);
    if (request.kind === 'study') return this.planStudy(request, strategy);
    const { store, pool, cache } = this;
    const pin = 'strategy' in request ? await this.pinNow(request, strategy) : await this.pinAgain(request, id);
    const setup = { strategy, assets: pin.assets };
    const histories = await pinnedHistories(store, pin);
    if (request.kind === 'live') {
      const reason = (await pool.run('computeFeatures', setup, histories, [pin.to])).blocked.get(pin.to);
      if (reason) throw new Waiting(`no signal for ${formatDay(pin.to)}: ${reason}`);
    }

    const segments = await pool.run('planRefits', setup, histories, pin);
    const reusesWeights = request.kind === 'replay' && strategy.network?.device === 'cuda';
    if (reusesWeights) await this.lendWeights(request.signal, segments[0]);
    const graph = new TaskGraph();
    const chunks = splitIntoChunks(id, strategy, await cache.reserve(segments));
    let last = chunks.map((chunk) => graph.add('features', chunk));
    for (const job of trainingJobs(strategy, reusesWeights))
      last = chunks.map((chunk, at) => graph.add(job, chunk, [last[at]]));
    if (strategy.signal.type === 'allocation') {
      const unsolved = await cache.reservePortfolios(segments, strategy.signal);
      for (const group of inGroups(unsolved, PORTFOLIO_REFITS_PER_JOB))
        last.push(graph.add('solve-portfolios', { segments: group }));
    }
    addLastTask(graph, request, last);
    return { pin, tasks: graph.tasks };
  }

  /** A GPU never trains quite the same twice, so a replay takes the signal's own network and makes all else afresh. */
  private async lendWeights(signal: string, { modelKey }: Segment): Promise<void> {
    const { store, cache } = this;
    const [network] = await cache.networks.require([(await store.signals.find(signal))?.lineage.model ?? '']);
    await cache.networks.put([[modelKey, network]]);
  }

  /** A study is one task, and never reaches the publisher. */
  private async planStudy(request: FreshRequest, strategy: Strategy): Promise<{ pin: Pin; tasks: NewTask[] }> {
    if (!strategy.study)
      throw new Refusal(
        `there is no study to replicate, because its file has no \`study:\` key. \`leadline backtest ${strategy.name}\` scores it`,
      );
    const graph = new TaskGraph();
    graph.add('study', {});
    return { pin: await this.pinNow(request, strategy), tasks: graph.tasks };
  }

  private async pinNow(request: FreshRequest, strategy: Strategy): Promise<Pin> {
    const { store, workspace } = this;
    const ledger = await store.series.ledgerPosition();
    const assets = await this.assetsOf(strategy);
    const compiled = new CompiledStrategy(strategy, assets);
    const series = await store.series.find(compiled.allSeries);
    const required = [...compiled.requiredSeries, ...assets.filter((asset) => !strategy.optional.includes(asset))];
    const missing = required.filter((name) => !series.some((found) => found.name === name));
    if (missing.length > 0) {
      const known = [...(await store.series.names()), ...compiled.features.keys()];
      throw new Waiting(
        `waiting for data: ${missing.join(', ')}.${(await adviceFor(missing, workspace)) || didYouMean(missing[0], known)}`,
      );
    }

    const asked = request.kind === 'backtest' ? request.to : 'asOf' in request ? request.asOf : undefined;
    let day = this.dayOf(request, strategy, asked);
    if (asked === undefined && request.kind !== 'live')
      day = Math.min(day, endOfData(strategy, required, await store.series.histories(series, ledger)));
    const to = dateOnOrBefore(strategy.decide.every, day);
    if (to < parseDay(strategy.decide.from))
      throw new Refusal(
        `there is no decision date by ${formatDay(day)}: the schedule begins on ${strategy.decide.from} (decide.from)`,
      );
    return { ledger, series, assets, to, from: request.kind === 'export' ? to : undefined };
  }

  private dayOf(request: FreshRequest, strategy: Strategy, asked: string | undefined): Day {
    const { settings } = this;
    const passed = lastPassedDay(strategy.decide, nowOf(settings));
    if (asked === undefined) return passed;
    const latest = Math.max(passed, todayOf(settings));
    if (request.kind === 'live' && parseDay(asked) > latest) throw new Refusal(`${asked} is in the future`);
    return Math.min(parseDay(asked), latest);
  }

  private async assetsOf({ assets = [] }: Strategy): Promise<string[]> {
    if (Array.isArray(assets)) return assets;
    const names = (await this.store.series.ofFeed(assets.feed)).map(({ name }) => name);
    if (names.length === 0) throw new Waiting(`waiting for data: the feed ${assets.feed} has no series`);
    return names;
  }

  /** The pin of the run that made a signal or a backtest. */
  private async pinAgain(request: LookBack, runId: string): Promise<Pin> {
    const { runs, signals } = this.store;
    const earlier = await runs.find(
      'signal' in request ? ((await signals.find(request.signal))?.lineage.run ?? '') : request.backtest,
    );
    if (!earlier) throw new Refusal('the run to look back at is gone');
    const { pin, setup } = requirePlan(earlier);
    const { signal, decide } = setup.strategy;
    if (request.kind === 'explain') return { ...pin, from: dateOnOrBefore(decide.every, pin.to - 1) };

    const date = request.kind === 'replay' ? pin.to : parseDay(request.asOf);
    // A regime's state depends on every decision before it. Any other decision needs only its own refit.
    const fresh = { ...pin, salt: runId, from: signal.type === 'regime' ? undefined : date };
    // The scrambled run goes on past the date, so that the future is there for a leak to find.
    return request.kind === 'replay'
      ? fresh
      : { ...fresh, scrambleAfter: date, to: Math.min(pin.to, dateOnOrAfter(decide.every, date + 31)) };
  }
}

/** The first decision date by which some required series had made its last release. */
function endOfData({ decide }: Strategy, required: string[], histories: Histories): Day {
  const ends = required.flatMap((name) => histories.get(name) ?? []).map(lastRelease);
  return ends.length === 0 ? Infinity : dateOnOrAfter(decide.every, Math.min(...ends));
}

function trainingJobs({ regime, network }: Strategy, onlyPredicts: boolean): TrainingJob[] {
  const jobs: TrainingJob[] = regime ? ['fit-regime'] : [];
  if (network) jobs.push(network.device === 'cuda' && !onlyPredicts ? 'fit-network-cuda' : 'fit-network');
  return jobs;
}

/** Adds the task whose output is the run's result. Only a live run reaches the publisher. */
function addLastTask(
  graph: TaskGraph,
  request: Exclude<StrategyRequest, { kind: 'study' }>,
  waitsFor: number[],
): number {
  switch (request.kind) {
    case 'live':
      return graph.add('publish', {}, waitsFor);
    case 'backtest':
      return graph.add('backtest', { from: request.from }, waitsFor);
    case 'scrambled':
      return graph.add('scrambled', { asOf: request.asOf }, waitsFor);
    case 'replay':
    case 'explain':
      return graph.add(request.kind, { signal: request.signal }, waitsFor);
    case 'export':
      return graph.add('export', {}, waitsFor);
  }
}

/** Jobs of about a second, or for a GPU as many refits as possible. No result depends on the size. */
function refitsPerJob({ network, search }: Strategy): number {
  if (!network) return 32;
  if (network.device === 'cuda') return 256;
  if (network.type === 'lstm') return 1;
  return search.enabled && search.network.length > 0 ? 2 : 8;
}

function inGroups(segments: Segment[], size: number): Segment[][] {
  return Array.from({ length: Math.ceil(segments.length / size) }, (_, at) =>
    segments.slice(at * size, (at + 1) * size),
  );
}

function splitIntoChunks(runId: string, strategy: Strategy, segments: Segment[]): Chunk[] {
  // The latest refits have the most data, so starting with them leaves the short jobs to even out the end.
  return inGroups(segments, refitsPerJob(strategy))
    .map((group, index) => ({ features: `${runId}.${index}.`, segments: group }))
    .reverse();
}
