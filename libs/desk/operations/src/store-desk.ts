import { hostname } from 'node:os';
import {
  cutPage,
  NotFound,
  parseDay,
  Refusal,
  type Page,
  type RunQuery,
  type RunRequest,
  type RunView,
  type Scope,
  type SeriesSummary,
  type SeriesView,
  type Signal,
  type SignalPage,
  type SignalQuery,
} from '@leadline/domain';
import { ingestTasks, strategyTasks, type Platform } from '@leadline/pipeline';
import { todayOf } from '@leadline/runtime';
import { viewOf } from '@leadline/series';
import type { Run } from '@leadline/store';
import type { Strategy, StrategyEntry } from '@leadline/strategy';
import type { Desk } from './desk';
import { StoreAdmin } from './store-admin';
import { StoreHealth } from './store-health';
import { StoreLedger } from './store-ledger';
import { StoreUpkeep } from './store-upkeep';

const RECENT_RUNS = 50;
/** How long a run may sit before the lack of a worker is worth saying. */
const PATIENCE_MILLISECONDS = 2000;

/** The desk of a process that can reach the store. The API serves this one. */
export class StoreDesk implements Desk {
  readonly upkeep: StoreUpkeep;
  readonly health: StoreHealth;
  readonly admin: StoreAdmin;
  readonly ledger: StoreLedger;

  /** The audit log names the actor. */
  constructor(
    private readonly platform: Platform,
    actor = `${process.env.USER ?? process.env.USERNAME ?? 'leadline'}@${hostname()}`,
  ) {
    this.health = new StoreHealth(platform);
    this.admin = new StoreAdmin(platform, actor);
    this.ledger = new StoreLedger(platform);
    this.upkeep = new StoreUpkeep(platform, this.admin);
  }

  /** The same desk, in the hands of a key. */
  as({ id, label }: { id: string; label: string }): StoreDesk {
    return new StoreDesk(this.platform, label ? `key ${id} (${label})` : `key ${id}`);
  }

  strategies(): Promise<StrategyEntry[]> {
    return this.platform.workspace.strategies();
  }

  async startRun(request: RunRequest): Promise<RunView> {
    const { store, dispatcher } = this.platform;
    const run =
      request.kind === 'ingest'
        ? await store.runs.create(request, null, ingestTasks(request, await this.feedsOf(request)))
        : await store.runs.create(request, await this.strategyOf(request), strategyTasks(request));
    if (request.kind === 'live' || request.kind === 'ingest') await this.admin.record('run.start', run.id, request);
    this.platform.logger.info({ runId: run.id, kind: request.kind, strategy: run.strategy?.name }, 'run started');
    await dispatcher.dispatch(await store.runs.openTasks({ runId: run.id }));
    return this.describe(run, true);
  }

  async run(id: string): Promise<RunView> {
    return this.describe(await this.findRun(id), true);
  }

  async runs(): Promise<RunView[]> {
    return (await this.runPage({})).runs;
  }

  async runPage(
    { limit = RECENT_RUNS, cursor, kind }: Omit<RunQuery, 'strategy'>,
    scope: Scope = null,
  ): Promise<Page<'runs', RunView>> {
    const { rows, next } = cutPage(
      await this.platform.store.runs.recent(limit + 1, cursor, scope, kind),
      limit,
      ({ id }) => id,
    );
    return { runs: await Promise.all(rows.map((run) => this.describe(run, false))), next };
  }

  async cancelRun(id: string): Promise<RunView> {
    await this.platform.store.runs.end((await this.findRun(id)).id, 'cancelled', 'the run was cancelled');
    await this.admin.record('run.cancel', id);
    return this.run(id);
  }

  listSeries(): Promise<SeriesSummary[]> {
    return this.platform.store.series.summaries(todayOf(this.platform.settings));
  }

  async series(name: string, asOf?: string): Promise<SeriesView> {
    const history = await this.ledger.history(name);
    return viewOf(history, asOf === undefined ? todayOf(this.platform.settings) : parseDay(asOf));
  }

  signals(query: SignalQuery): Promise<SignalPage> {
    return this.platform.store.signals.page(query);
  }

  latestSignals(strategy?: string): Promise<Signal[]> {
    return this.platform.store.signals.latest(strategy);
  }

  signal(id: string): Promise<Signal> {
    return this.platform.store.signals.require(id);
  }

  private async findRun(id: string): Promise<Run> {
    const run = await this.platform.store.runs.find(id);
    if (!run) throw new NotFound(`There is no run ${id}`);
    return run;
  }

  private async feedsOf({ feed: name, amend }: Extract<RunRequest, { kind: 'ingest' }>): Promise<string[]> {
    const { workspace } = this.platform;
    if (amend) return this.ledger.feedsOf(amend);
    if (name === undefined) return workspace.feedNames();
    await workspace.feed(name);
    return [name];
  }

  /** A run keeps its own copy. One that looks back at an earlier run takes that run's. */
  private async strategyOf(request: Exclude<RunRequest, { kind: 'ingest' }>): Promise<Strategy> {
    if ('strategy' in request) {
      const strategy = await this.platform.workspace.strategy(request.strategy);
      const enabled = request.kind === 'backtest' ? request.search : undefined;
      return { ...strategy, search: { ...strategy.search, enabled: enabled ?? strategy.search.enabled } };
    }
    const earlier = await this.findRun(
      'signal' in request ? (await this.signal(request.signal)).lineage.run : request.backtest,
    );
    if (!earlier.strategy || !earlier.pin) throw new Refusal(`Run ${earlier.id} made no decisions`);
    return earlier.strategy;
  }

  private async describe(run: Run, withResult: boolean): Promise<RunView> {
    const { id, request, status, stage, error, createdAt, finishedAt } = run;
    const view = {
      id,
      request,
      strategy: run.strategy?.name ?? null,
      status,
      stage,
      error,
      createdAt: createdAt.toISOString(),
      finishedAt: finishedAt?.toISOString() ?? null,
    };
    if (status === 'running') return { ...view, ...(await this.progressOf(run)), result: null };
    if (status !== 'done' || !withResult)
      return { ...view, progress: Number(status === 'done'), note: null, result: null };
    const outputs = await this.platform.store.runs.outputsOf(run);
    return {
      ...view,
      progress: 1,
      note: null,
      result: (request.kind === 'ingest' ? { feeds: outputs } : outputs[0]) as RunView['result'],
    };
  }

  private async progressOf(run: Run): Promise<Pick<RunView, 'progress' | 'note'>> {
    const { runs, workers } = this.platform.store;
    const { share, note } = await runs.progressOf(run);
    const isUnserved =
      Date.now() - run.createdAt.getTime() > PATIENCE_MILLISECONDS && (await workers.alive(run.stage)).length === 0;
    if (!isUnserved) return { progress: share, note };
    const remedy =
      run.stage === 'ann-trainer-cuda'
        ? 'set LEADLINE_CUDA=gpu where ann-trainer runs'
        : `start one with \`leadline service ${run.stage}\``;
    return { progress: share, note: `waiting for a worker on the ${run.stage} queue; ${remedy}` };
  }
}
