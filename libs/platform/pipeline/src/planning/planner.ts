import { formatDay, parseDay, Refusal, Waiting, type Day } from '@leadline/domain';
import type { Settings } from '@leadline/runtime';
import type { Pin, Run, Store } from '@leadline/store';
import {
  compileStrategy,
  findBlockedDates,
  hashJson,
  NUMERICS_VERSION,
  planTraining,
  toRefusal,
  type ResolvedStrategy,
  type Segment,
  type Trainer,
} from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';
import type { Cache } from '../cache';
import { planSideWalks } from '../corrections';
import type { JobName, JobResult, StrategyRequest } from '../jobs';
import { pinnedHistories, requirePlan } from '../pinned';
import { TaskGraph } from '../tasks/task-graph';
import type { ThreadPool } from '../threads/thread-pool';
import { findUnmadeUpstream, findUpstreamHold, loadStrategySeries, upstreamRun } from '../upstream';
import { adviseOnQuarantine } from './missing-series';
import { Pins } from './pins';

const TRAINING_JOBS = { hmm: 'fit-regime', cpu: 'fit-model', cuda: 'fit-model-cuda' } as const satisfies Record<
  Trainer,
  JobName
>;
const PORTFOLIO_REFITS_PER_JOB = 48;

type Plan = JobResult<'plan'>['plan'];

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

  async plan(run: Run, request: StrategyRequest): Promise<Plan> {
    const { id, strategy } = run;
    if (!strategy) throw new Error(`run ${id} has no strategy to plan`);
    if (request.kind === 'study' && !strategy.study)
      throw new Refusal(
        `there is no study to replicate, because its file has no \`study:\` key. \`leadline backtest ${strategy.name}\` scores it`,
      );
    const pin =
      'strategy' in request ? await this.pins.pinNow(request, strategy) : await this.pins.pinAgain(request, id);
    const { setup } = requirePlan({ ...run, pin });
    if ('signal' in request) pin.stored = await this.findStoredModels(request, setup);
    const hold = request.kind === 'live' && (await findUpstreamHold(this.store, setup, pin.to));
    if (hold) throw new Waiting(hold);
    return this.planOn({ ...run, pin }, request);
  }

  /**
   * Lays out a pinned run's next stretch. Cache keys depend on the values that a strategy reads, so while another
   * strategy's series are missing, the stretch makes those and ends in a task that plans on.
   */
  async planOn(run: Run, request: StrategyRequest): Promise<Plan> {
    const { pin } = requirePlan(run);
    const graph = new TaskGraph();
    const unmade = await findUnmadeUpstream(this.store, pin);
    if (unmade !== undefined) {
      const walks = await this.addWalks(graph, upstreamRun(run, unmade), 'and corrections');
      graph.assignTo(unmade);
      graph.add('plan-on', request, [graph.add('strategy-series', { strategy: unmade }, walks)]);
    } else if (request.kind === 'study') {
      graph.add('study', {});
    } else {
      if (request.kind === 'live') await this.requireFreshInputs(run, pin.to);
      if (request.kind === 'whatif') await this.requireFreshInputs(run, parseDay(request.asOf));
      // Only a run that scores its decisions needs the own rows of corrected dates.
      const sides = request.kind === 'live' ? 'and corrections' : request.kind === 'backtest' ? 'own rows' : 'none';
      addLastTask(graph, request, await this.addWalks(graph, run, sides));
    }
    return { pin, tasks: graph.tasks };
  }

  private async requireFreshInputs(run: Run, day: Day): Promise<void> {
    const { store } = this;
    const { setup, pin } = requirePlan(run);
    const blocked = findBlockedDates(setup, await pinnedHistories(store, pin), [day]).get(day);
    if (!blocked) return;
    const gaps = [...(await loadStrategySeries(store, pin))].flatMap(([name, { lastGap }]) =>
      lastGap ? `${name}: ${lastGap.reason}` : [],
    );
    const held = await adviseOnQuarantine(
      pin.series.map(({ name }) => name),
      store,
    );
    const reason = [blocked.reason, ...gaps, ...(held === undefined ? [] : [held])].join('. ');
    throw toRefusal({ ...blocked, reason }, `no signal for ${formatDay(day)}`);
  }

  /** Adds a run's walk, and the side walks for the own rows of corrected dates and for a correction of its last date. */
  private async addWalks(
    graph: TaskGraph,
    run: Run,
    sides: 'none' | 'own rows' | 'and corrections',
  ): Promise<number[]> {
    const { setup, pin } = requirePlan(run);
    const prefix = `${run.id}.${hashJson(setup.strategy.name)}`;
    const main = await this.addWalk(graph, prefix, setup, pin);
    const waitsFor = [...main];
    for (const side of sides === 'none'
      ? []
      : await planSideWalks(this.store, setup, pin, sides === 'and corrections')) {
      const first = graph.tasks.length;
      waitsFor.push(...(await this.addWalk(graph, prefix, setup, { ...pin, ...side })));
      graph.setAside(first, side, main);
    }
    return waitsFor;
  }

  /** Adds the work behind a walk forward that is not in the cache, and gives the tasks that the walk must wait for. */
  private async addWalk(graph: TaskGraph, prefix: string, setup: ResolvedStrategy, pin: Pin): Promise<number[]> {
    const { cache, pool } = this;
    const segments = await pool.run('planRefits', setup, await pinnedHistories(this.store, pin), pin);
    const { chunks, tasks } = planTraining(setup, segments, await cache.reserve(segments));
    const features = chunks.map((chunk) => {
      const key = `${prefix}.${graph.tasks.length}.`;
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
