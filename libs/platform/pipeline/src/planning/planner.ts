import { formatDay, parseDay, Refusal } from '@leadline/domain';
import type { Settings } from '@leadline/runtime';
import type { Histories } from '@leadline/series';
import type { NewTask, Pin, Run, Store } from '@leadline/store';
import {
  compileStrategy,
  findBlockedDates,
  NUMERICS_VERSION,
  planTraining,
  toRefusal,
  type ResolvedStrategy,
  type Segment,
  type Strategy,
  type Trainer,
} from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';
import type { Cache } from '../cache';
import { planSideWalks } from '../corrections';
import type { JobName, StrategyRequest } from '../jobs';
import { pinnedHistories } from '../pinned';
import { TaskGraph } from '../tasks/task-graph';
import type { ThreadPool } from '../threads/thread-pool';
import { adviseOnQuarantine } from './missing-series';
import { Pins, type FreshRequest } from './pins';

const TRAINING_JOBS = { hmm: 'fit-regime', cpu: 'fit-model', cuda: 'fit-model-cuda' } as const satisfies Record<
  Trainer,
  JobName
>;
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
    const pin =
      'strategy' in request ? await this.pins.pinNow(request, strategy) : await this.pins.pinAgain(request, id);
    const setup = { strategy, assets: pin.assets };
    if ('signal' in request) pin.stored = await this.findStoredModels(request, setup);
    const histories = await pinnedHistories(this.store, pin);
    const day = request.kind === 'whatif' ? parseDay(request.asOf) : pin.to;
    const needsDay = request.kind === 'live' || request.kind === 'whatif';
    const blocked = needsDay && findBlockedDates(setup, histories, [day]).get(day);
    if (blocked) {
      const refusal = toRefusal(blocked, `no signal for ${formatDay(day)}`);
      const held = await adviseOnQuarantine(
        pin.series.map(({ name }) => name),
        this.store,
      );
      if (held) refusal.message += `. ${held}`;
      throw refusal;
    }

    const graph = new TaskGraph();
    const main = await this.addWalk(graph, id, setup, pin, histories);
    const waitsFor = [...main];
    // Only a run that scores its decisions needs the own rows of corrected dates.
    const isScored = request.kind === 'live' || request.kind === 'backtest';
    for (const side of isScored ? await planSideWalks(this.store, setup, pin, request.kind === 'live') : []) {
      const [first, sidePin] = [graph.tasks.length, { ...pin, ...side }];
      waitsFor.push(...(await this.addWalk(graph, id, setup, sidePin, await pinnedHistories(this.store, sidePin))));
      graph.setAside(first, side, main);
    }
    addLastTask(graph, request, waitsFor);
    return { pin, tasks: graph.tasks };
  }

  /** Adds the work behind a walk forward that is not in the cache, and gives the tasks that the walk must wait for. */
  private async addWalk(
    graph: TaskGraph,
    runId: string,
    setup: ResolvedStrategy,
    pin: Pin,
    histories: Histories,
  ): Promise<number[]> {
    const { cache, pool } = this;
    const segments = await pool.run('planRefits', setup, histories, pin);
    const { chunks, tasks } = planTraining(setup, segments, await cache.reserve(segments));
    const features = chunks.map((chunk) => {
      const key = `${runId}.${graph.tasks.length}.`;
      return { key, task: graph.add('features', { features: key, dates: chunk.flatMap(({ dates }) => dates) }) };
    });
    const added: number[] = [];
    for (const { trainer, chunk, waitsFor, ...work } of tasks) {
      const { key, task } = features[chunk];
      added.push(
        graph.add(TRAINING_JOBS[trainer], { ...work, features: key }, [task, ...waitsFor.map((at) => added[at])]),
      );
    }
    for (const group of inGroups(await cache.reservePortfolios(segments), PORTFOLIO_REFITS_PER_JOB))
      added.push(graph.add('solve-portfolios', { segments: group }));
    return added;
  }

  /**
   * A look back at a signal fits its models again, unless that could not give the same ones: all of them, if other
   * numerics made the signal, and in a replay those that a GPU trained. It then takes the signal's own.
   */
  private async findStoredModels(
    request: { kind: string; signal: string },
    setup: ResolvedStrategy,
  ): Promise<Pin['stored']> {
    const { lineage } = await this.store.signals.require(request.signal);
    const { models, gpuModels } = compileStrategy(setup);
    const unrepeatable = request.kind === 'replay' ? gpuModels : [];
    const wanted = lineage.numerics === NUMERICS_VERSION ? unrepeatable : models.map(({ name }) => name);
    if (wanted.length === 0) return undefined;
    return { key: lineage.model, models: [...(await this.cache.loadSignalFits(lineage.model, wanted)).keys()] };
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
    case 'tables':
      return graph.add('tables', { backtest: request.backtest }, waitsFor);
    case 'whatif':
      return graph.add('whatif', { asOf: request.asOf, set: request.set }, waitsFor);
    case 'scrambled':
      return graph.add('scrambled', { asOf: request.asOf }, waitsFor);
    case 'replay':
    case 'explain':
      return graph.add(request.kind, { signal: request.signal }, waitsFor);
    case 'export':
      return graph.add('export', {}, waitsFor);
  }
}

function inGroups(segments: Segment[], size: number): Segment[][] {
  return Array.from({ length: Math.ceil(segments.length / size) }, (_, at) =>
    segments.slice(at * size, (at + 1) * size),
  );
}
