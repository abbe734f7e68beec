import { isRefusal, parseDay, type Day, type FeedSchedule } from '@leadline/domain';
import { Dispatcher, ingestTasks, strategyTasks } from '@leadline/pipeline';
import { Logger, clockNow, repeat, Settings } from '@leadline/runtime';
import { Agenda, Store, type FeedTiming, type Run } from '@leadline/store';
import { dateOnOrBefore, lastPassedDay, listFeedSeries, resolveStrategy, type Strategy } from '@leadline/strategy';
import { nextFetchAfter, WorkspaceSource } from '@leadline/workspace';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';

const TICK_MILLISECONDS = 1000;
/** How long an edit to a schedule or a cutoff may go unnoticed. */
const DEFINITIONS_MILLISECONDS = 10_000;

interface Definitions {
  /** Null where the feed's file is broken. */
  schedules: Map<string, FeedSchedule | undefined | null>;
  strategies: Strategy[];
}

/** An edit to the agenda, which gives the run that it started, if any. */
type Step = (agenda: Agenda) => Promise<Run> | Promise<void>;

function reads(strategy: Strategy, all: Strategy[], feed: string, changed: string[]): boolean {
  const setup = resolveStrategy(strategy, {
    series: changed.map((name) => ({ name, feed })),
    strategies: all.map((definition) => ({ name: definition.name, definition })),
  });
  const inputs = new Set(listFeedSeries(setup, 'inputSeries'));
  return changed.some((name) => inputs.has(name));
}

function lastDecisionDate({ decide }: Strategy, now: Date): Day {
  return dateOnOrBefore(decide.every, lastPassedDay(decide, now));
}

/** Starts the fetches that schedules call for, and the live runs that new data or a passed cutoff calls for. */
@Injectable()
export class SchedulerService {
  private readonly cache = new LRUCache<'all', Definitions>({
    max: 1,
    ttl: DEFINITIONS_MILLISECONDS,
    fetchMethod: () => this.readDefinitions(),
  });

  private readonly startedAt = new Date();

  constructor(
    private readonly store: Store,
    private readonly workspace: WorkspaceSource,
    private readonly dispatcher: Dispatcher,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  /** Returns the function that stops it. */
  start(): () => Promise<void> {
    return repeat(
      TICK_MILLISECONDS,
      () => this.tick(),
      (error) => this.logger.warn({ err: error }, 'could not check the schedules'),
    );
  }

  /** Looks first without the lock, since most ticks find nothing to do. */
  async tick(now = new Date()): Promise<void> {
    const { store, dispatcher } = this;
    const findSteps = async (agenda: Agenda, definitions: Definitions): Promise<Step[]> => {
      const feeds = await agenda.feeds();
      return [
        ...(await this.fetchSteps(agenda, feeds, definitions, now)),
        ...(await this.runSteps(agenda, feeds, definitions, now)),
      ];
    };
    if ((await findSteps(new Agenda(store.database), await this.cache.forceFetch('all'))).length === 0) return;

    const definitions = await this.cache.forceFetch('all', { forceRefresh: true });
    const runs = await Agenda.edit(store.database, async (agenda) => {
      const started: Run[] = [];
      for (const step of await findSteps(agenda, definitions)) {
        const run = await step(agenda);
        if (run) started.push(run);
      }
      return started;
    });
    for (const { id } of runs) await dispatcher.dispatch(await store.runs.openTasks({ runId: id }));
  }

  private async readDefinitions(): Promise<Definitions> {
    const { workspace } = this;
    const schedules: Definitions['schedules'] = new Map();
    for (const name of await workspace.feedNames()) {
      const feed = await workspace.feed(name).catch((error: unknown) => {
        if (isRefusal(error)) return null;
        throw error;
      });
      schedules.set(name, feed && feed.schedule);
    }
    return { schedules, strategies: (await workspace.strategies()).flatMap(({ definition }) => definition ?? []) };
  }

  private async fetchSteps(
    agenda: Agenda,
    feeds: FeedTiming[],
    { schedules }: Definitions,
    now: Date,
  ): Promise<Step[]> {
    const steps: Step[] = [];
    for (const [feed, defined] of schedules) {
      const state = feeds.find((each) => each.feed === feed);
      // A broken file keeps its last schedule, so that its error is recorded as the feed's outcome.
      const schedule = defined === null ? (state?.schedule ?? null) : defined ? JSON.stringify(defined) : null;
      const next = (): Date | null => (schedule ? nextFetchAfter(now, JSON.parse(schedule) as FeedSchedule) : null);
      if (schedule !== (state?.schedule ?? null)) {
        steps.push((edit) => edit.setFeed(feed, { schedule, nextFetchAt: next() }));
      } else if (state?.nextFetchAt && state.nextFetchAt <= now) {
        if ((await agenda.runs.find(state.fetchRun ?? ''))?.status === 'running') continue;
        steps.push(async (edit) => {
          const request = { kind: 'ingest', feed, publish: true } as const;
          const run = await edit.runs.create(request, null, ingestTasks(request, [feed]));
          await edit.setFeed(feed, { nextFetchAt: next(), fetchRun: run.id });
          return run;
        });
      }
    }
    return steps;
  }

  private async runSteps(agenda: Agenda, feeds: FeedTiming[], { strategies }: Definitions, now: Date): Promise<Step[]> {
    const steps: Step[] = [];
    const wanted = new Set<Strategy>();
    for (const state of feeds.filter(({ due, announced }) => due > announced)) {
      const changed = await agenda.changedSeries(state);
      for (const strategy of strategies) if (reads(strategy, strategies, state.feed, changed)) wanted.add(strategy);
      steps.push((edit) => edit.setFeed(state.feed, { announced: state.due }));
    }

    const passed = await agenda.passedDates();
    for (const strategy of strategies) {
      const [date, seen] = [lastDecisionDate(strategy, clockNow(this.settings)), passed.get(strategy.name)];
      // A date that passed before any server knew the strategy is nobody's to publish.
      const isDue = (wanted.has(strategy) || date > (seen ?? date)) && date >= parseDay(strategy.decide.from);
      if (isDue && (await this.awaitsFetch(agenda, feeds, strategy, strategies, now))) {
        // With its date marked as not yet seen, the strategy is due again at the next tick.
        if (seen === undefined || seen >= date) steps.push((edit) => edit.setPassedDate(strategy.name, date - 1));
        continue;
      }
      if (seen === undefined || date > seen) steps.push((edit) => edit.setPassedDate(strategy.name, date));
      const request = { kind: 'live', strategy: strategy.name } as const;
      if (isDue) steps.push((edit) => edit.runs.create(request, strategy, strategyTasks(request)));
    }
    return steps;
  }

  /**
   * Whether one of the strategy's feeds has a fetch due or under way, and has ended none since the cutoff or since this
   * server started. A signal that went out first would rest on old data, and be reversed a moment later.
   */
  private async awaitsFetch(
    agenda: Agenda,
    feeds: FeedTiming[],
    strategy: Strategy,
    all: Strategy[],
    now: Date,
  ): Promise<boolean> {
    for (const { feed, nextFetchAt, fetchRun, lastAttemptAt } of feeds) {
      if (!nextFetchAt) continue;
      const isUpToDate =
        lastAttemptAt !== null &&
        lastAttemptAt >= this.startedAt &&
        lastDecisionDate(strategy, lastAttemptAt) >= lastDecisionDate(strategy, now);
      if (isUpToDate) continue;
      if (nextFetchAt > now && (await agenda.runs.find(fetchRun ?? ''))?.status !== 'running') continue;
      // A feed that holds nothing yet may bring any series.
      const series = await agenda.listFeedSeries(feed);
      if (series.length === 0 || reads(strategy, all, feed, series)) return true;
    }
    return false;
  }
}
