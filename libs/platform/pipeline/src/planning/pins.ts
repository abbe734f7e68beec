import { didYouMean, formatDay, parseDay, Refusal, Waiting, type Day, type RunRequest } from '@leadline/domain';
import { clockNow, type Settings } from '@leadline/runtime';
import { lastRelease, type Histories } from '@leadline/series';
import type { Pin, Store } from '@leadline/store';
import {
  dateOnOrAfter,
  dateOnOrBefore,
  lastPassedDay,
  listFeedSeries,
  listRequiredSeries,
  localTime,
  resolveStrategy,
  seriesName,
  type Strategy,
} from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';
import { firstDateNeeded, pinnedHistories, requirePlan, signalPin } from '../pinned';
import { pinUpstream } from '../upstream';
import { readRevised } from '../verdict-terms';
import { adviseOnSeries, findMissingData, seriesInUse } from './missing-series';

export type FreshRequest = Extract<RunRequest, { strategy: string }>;
type LookBack = Extract<RunRequest, { kind: 'replay' | 'explain' | 'scrambled' | 'tables' }>;

/** Fixes the data and the dates that a run may see. */
export class Pins {
  constructor(
    private readonly store: Store,
    private readonly workspace: WorkspaceSource,
    private readonly settings: Settings,
  ) {}

  async pinNow(request: FreshRequest, strategy: Strategy): Promise<Pin> {
    const { store, workspace } = this;
    // Read first, so that no signal in the calendar can have seen more than this run.
    const calendar = {
      strategy: strategy.name,
      decide: strategy.decide,
      lastSignal: await store.arrivals.lastSignal(),
    };
    const ledger = await store.series.ledgerPosition();
    const inUse = await seriesInUse({ store, workspace });
    const stored = inUse.map(({ name }) => name);
    const { problem, ...setup } = resolveStrategy(strategy, {
      series: inUse,
      strategies: await workspace.strategies(),
    });
    if (problem !== undefined) throw new Refusal(problem);
    const { assets } = setup;
    const isInUse = new Set(stored);
    const series = await store.series.find(listFeedSeries(setup, 'allSeries').filter((name) => isInUse.has(name)));
    const missing = await findMissingData(setup, stored, { store, workspace });
    if (missing) throw new Waiting(missing.reason);
    if (request.kind === 'backtest')
      await this.requireReference(strategy, [...stored, ...(setup.reads ?? []).map(seriesName)]);

    const asked = request.kind === 'backtest' ? request.to : 'asOf' in request ? request.asOf : undefined;
    let day = this.lastDay(request, strategy, asked);
    if (asked === undefined && request.kind !== 'live')
      day = Math.min(
        day,
        endOfData(
          strategy,
          listRequiredSeries(setup),
          await pinnedHistories(store, { ledger, series, calendar, correctedBefore: -Infinity }),
        ),
      );
    const to = dateOnOrBefore(strategy.decide.every, day);
    if (to < parseDay(strategy.decide.from))
      throw new Refusal(
        `there is no decision date by ${formatDay(day)}: the schedule begins on ${strategy.decide.from} (decide.from)`,
      );
    const data = { ledger, series, calendar };
    const upstream =
      setup.upstream &&
      pinUpstream(setup, data, request.kind === 'live' ? to : day, await readRevised(series, workspace));
    const pin = { ...data, assets, to, correctedBefore: to, upstream };
    if (request.kind !== 'whatif') return { ...pin, from: request.kind === 'export' ? to : undefined };
    // A question about today also sees what has corrected the standing decision.
    const isToday = day === localTime(strategy.decide.timeZone, clockNow(this.settings)).day;
    return { ...pin, from: firstDateNeeded(strategy, to), correctedBefore: isToday ? to + 1 : to };
  }

  private lastDay(request: FreshRequest, strategy: Strategy, asked: string | undefined): Day {
    const now = clockNow(this.settings);
    if (asked === undefined) return lastPassedDay(strategy.decide, now);
    const latest = localTime(strategy.decide.timeZone, now).day;
    if ((request.kind === 'live' || request.kind === 'whatif') && parseDay(asked) > latest)
      throw new Refusal(`${asked} is in the future`);
    return Math.min(parseDay(asked), latest);
  }

  /** A misspelt reference would otherwise pass for one that has no outcome yet. One that a feed should bring may be absent. */
  private async requireReference({ evaluate: { reference } }: Strategy, stored: string[]): Promise<void> {
    if (reference === undefined || stored.includes(reference)) return;
    if ((await adviseOnSeries([reference], { store: this.store, workspace: this.workspace })) !== undefined) return;
    throw new Refusal(`evaluate.reference names ${reference}, which no feed holds.${didYouMean(reference, stored)}`);
  }

  /** The pin of the run that made a signal or a backtest. */
  async pinAgain(request: LookBack, runId: string): Promise<Pin> {
    const { runs, signals } = this.store;
    const signal = 'signal' in request ? await signals.find(request.signal) : undefined;
    const earlier = await runs.find('signal' in request ? (signal?.lineage.run ?? '') : request.backtest);
    if (!earlier) throw new Refusal('the run to look back at is gone');
    const { pin: published, setup } = requirePlan(earlier);
    if (request.kind === 'tables') return published;
    const { decide } = setup.strategy;
    const date = request.kind === 'scrambled' ? parseDay(request.asOf) : published.to;
    const pin = signal ? signalPin(published, signal) : { ...published, correctedBefore: date };
    if (request.kind === 'explain') return { ...pin, from: dateOnOrBefore(decide.every, date - 1) };

    // The scrambled run goes on past the date, so that the future is there for a leak to find.
    const to = request.kind === 'replay' ? pin.to : Math.min(pin.to, dateOnOrAfter(decide.every, date + 31));
    return {
      ...pin,
      salt: runId,
      from: firstDateNeeded(setup.strategy, date),
      to,
      scrambleAfter: request.kind === 'replay' ? undefined : date,
      upstream: pin.upstream && { ...pin.upstream, until: to, key: runId },
    };
  }
}

/** The first decision date by which some required series had made its last release. */
function endOfData({ decide }: Strategy, required: string[], histories: Histories): Day {
  const ends = required.flatMap((name) => histories.get(name) ?? []).map(lastRelease);
  return ends.length === 0 ? Infinity : dateOnOrAfter(decide.every, Math.min(...ends));
}
