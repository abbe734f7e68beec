// A strategy's state comes from what is true now. A run that went wrong counts only while it speaks of the present.
import { differencesBetween, formatDay, parseDay, type Day } from '@leadline/domain';
import { findMissingData, findUpstreamHold, seriesInUse } from '@leadline/pipeline';
import { clockNow } from '@leadline/runtime';
import type { EndedLiveRun } from '@leadline/store';
import {
  actionableCall,
  dateOnOrAfter,
  dateOnOrBefore,
  lastPassedDay,
  listFeedSeries,
  localTime,
  resolveStrategy,
  type Catalogue,
  type ResolvedStrategy,
  type Strategy,
  type StrategyEntry,
} from '@leadline/strategy';
import type { Connections } from './context';
import type { StrategyView } from './contract';

type Sources = Pick<Connections, 'store' | 'workspace' | 'settings'>;
type Facts = Omit<StrategyView, 'state' | 'reason'>;
type State = Pick<StrategyView, 'state' | 'reason'>;

/** What keeps a strategy from deciding, apart from the facts that its view shows. */
interface Obstacles {
  /** Why it cannot read another strategy that it names. */
  problem?: string;
  /** The pause or the retraction of one that it reads. */
  hold?: string;
  setback?: EndedLiveRun;
}

function judgeState(
  { error, pause, missing, signal, expired }: Facts,
  { problem = error, hold, setback }: Obstacles,
): State {
  if (problem !== undefined) return { state: 'broken', reason: problem };
  if (pause) return { state: 'paused', reason: pause.reason };
  if (missing) return { state: 'waiting', reason: missing.reason };
  if (hold !== undefined) return { state: 'waiting', reason: hold };
  if (setback && setback.status !== 'done') return { state: setback.status, reason: setback.error };
  if (!signal) return { state: 'new', reason: null };
  if (signal.retraction) return { state: 'retracted', reason: signal.retraction.reason };
  return { state: expired ? 'expired' : 'current', reason: null };
}

/** The first decision date whose cutoff has not passed. */
export function nextDecisionDate({ decide }: Strategy, now: Date): Day {
  return dateOnOrAfter(decide.every, Math.max(parseDay(decide.from), lastPassedDay(decide, now) + 1));
}

/** The last live run for the present date, if it waited or failed and nothing that it rested on has changed since. */
async function findSetback({ store, settings }: Sources, setup: ResolvedStrategy): Promise<EndedLiveRun | undefined> {
  const { name, decide } = setup.strategy;
  const now = clockNow(settings);
  const from = formatDay(dateOnOrBefore(decide.every, lastPassedDay(decide, now)));
  const run = await store.runHistory.lastLiveBetween(name, from, formatDay(localTime(decide.timeZone, now).day));
  if (!run || run.status === 'done' || differencesBetween(run.definition, setup.strategy).length > 0) return undefined;
  for (const { strategy } of run.status === 'waiting' ? [setup, ...(setup.upstream ?? [])] : [])
    if (await store.signals.wasResumedSince(strategy.name, run.createdAt)) return undefined;
  const changes = await store.series.lastChanges(listFeedSeries(setup, 'inputSeries'));
  return changes.some(({ at }) => at > run.createdAt) ? undefined : run;
}

async function readOwnFacts(
  sources: Sources,
  strategy: Strategy,
  catalogue: Catalogue,
): Promise<Pick<Facts, 'inputs' | 'reads' | 'missing' | 'nextDecision'> & { obstacles: Obstacles }> {
  const { problem, ...setup } = resolveStrategy(strategy, catalogue);
  const { decide } = strategy;
  const now = clockNow(sources.settings);
  return {
    inputs: listFeedSeries(setup, 'inputSeries'),
    reads: setup.upstream?.map((each) => each.strategy.name) ?? [],
    missing:
      (await findMissingData(
        setup,
        catalogue.series.map(({ name }) => name),
        sources,
      )) ?? null,
    nextDecision: formatDay(nextDecisionDate(strategy, now)),
    obstacles: {
      problem,
      hold: await findUpstreamHold(sources.store, setup, dateOnOrBefore(decide.every, lastPassedDay(decide, now))),
      setback: await findSetback(sources, setup),
    },
  };
}

export async function viewStrategies(sources: Sources, entries: StrategyEntry[]): Promise<StrategyView[]> {
  const { store, settings } = sources;
  const names = entries.map(({ name }) => name);
  const [signals, pauses, lastRuns, inUse] = await Promise.all([
    store.signals.newest(),
    store.signals.pauses(),
    store.runHistory.lastLive(names),
    seriesInUse(sources),
  ]);
  const catalogue = { series: inUse, strategies: await sources.workspace.strategies() };
  const earlier = await store.signals.previous(signals.filter(({ strategy }) => names.includes(strategy)));

  const views: StrategyView[] = [];
  for (const entry of entries) {
    const own = <Item extends { strategy: string }>(items: Item[]): Item | null =>
      items.find(({ strategy }) => strategy === entry.name) ?? null;
    const [signal, previous] = [own(signals), own(earlier)];
    const { obstacles, ...ownFacts } = entry.definition
      ? await readOwnFacts(sources, entry.definition, catalogue)
      : { inputs: [], reads: [], missing: null, nextDecision: null, obstacles: {} };
    const today = formatDay(localTime(entry.definition?.decide.timeZone ?? 'UTC', clockNow(settings)).day);
    const facts: Facts = {
      ...entry,
      ...ownFacts,
      signal,
      previous,
      changedSincePrevious: signal && previous && actionableCall(signal) !== actionableCall(previous),
      expired: signal !== null && today > signal.validUntil,
      pause: own(pauses),
      lastRun: lastRuns.get(entry.name) ?? null,
    };
    views.push({ ...facts, ...judgeState(facts, obstacles) });
  }
  return views;
}
