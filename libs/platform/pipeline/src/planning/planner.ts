import { formatDay, Refusal, Waiting } from '@leadline/domain';
import type { Settings } from '@leadline/runtime';
import type { NewTask, Pin, Run, Store } from '@leadline/store';
import type { Segment, Strategy } from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';
import type { Cache, Chunk } from '../cache';
import type { StrategyRequest } from '../jobs';
import { pinnedHistories } from '../pinned';
import { TaskGraph } from '../tasks/task-graph';
import type { ThreadPool } from '../threads/thread-pool';
import { Pins, type FreshRequest } from './pins';

type TrainingJob = 'fit-regime' | 'fit-network' | 'fit-network-cuda';

const PORTFOLIO_REFITS_PER_JOB = 48;

/** Pins the data that a run may see, and lays out the work that is not in the cache. */
export class Planner {
  private readonly pins: Pins;

  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    workspace: WorkspaceSource,
    settings: Settings,
  ) {
    this.pins = new Pins(store, workspace, settings);
  }

  async plan({ id, strategy }: Run, request: StrategyRequest): Promise<{ pin: Pin; tasks: NewTask[] }> {
    if (!strategy) throw new Error(`run ${id} has no strategy to plan`);
    if (request.kind === 'study') return this.planStudy(request, strategy);
    const { store, pool, cache } = this;
    const pin =
      'strategy' in request ? await this.pins.pinNow(request, strategy) : await this.pins.pinAgain(request, id);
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
    return { pin: await this.pins.pinNow(request, strategy), tasks: graph.tasks };
  }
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
