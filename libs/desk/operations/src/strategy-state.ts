// A strategy's state comes from what is true now. A run that went wrong counts only while it speaks of the present.
import { differencesBetween, formatDay, parseDay, type Day, type SeriesInfo } from '@leadline/domain';
import { findMissingData, seriesInUse } from '@leadline/pipeline';
import { nowOf } from '@leadline/runtime';
import type { EndedLiveRun } from '@leadline/store';
import {
  compileStrategy,
  dateOnOrAfter,
  dateOnOrBefore,
  actionableCall,
  lastPassedDay,
  localTime,
  resolveAssets,
  type ResolvedStrategy,
  type Strategy,
  type StrategyEntry,
} from '@leadline/strategy';
import type { Connections } from './context';
import type { StrategyView } from './contract';

type Sources = Pick<Connections, 'store' | 'workspace' | 'settings'>;
type Facts = Omit<StrategyView, 'state' | 'reason'>;
type State = Pick<StrategyView, 'state' | 'reason'>;

function judgeState({ error, pause, missing, signal, expired }: Facts, setback: EndedLiveRun | undefined): State {
  if (error !== undefined) return { state: 'broken', reason: error };
  if (pause) return { state: 'paused', reason: pause.reason };
  if (missing) return { state: 'waiting', reason: missing.reason };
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
  const now = nowOf(settings);
  const from = formatDay(dateOnOrBefore(decide.every, lastPassedDay(decide, now)));
  const run = await store.runHistory.lastLiveBetween(name, from, formatDay(localTime(decide.timeZone, now).day));
  if (!run || run.status === 'done' || differencesBetween(run.definition, setup.strategy).length > 0) return undefined;
  if (run.status === 'waiting' && (await store.signals.wasResumedSince(name, run.createdAt))) return undefined;
  const changes = await store.series.lastChanges(compileStrategy(setup).inputSeries);
  return changes.some(({ at }) => at > run.createdAt) ? undefined : run;
}

async function readOwnFacts(
  sources: Sources,
  strategy: Strategy,
  { inUse, names }: { inUse: SeriesInfo[]; names: string[] },
): Promise<Pick<Facts, 'inputs' | 'missing' | 'nextDecision'> & { setback?: EndedLiveRun }> {
  const setup = resolveAssets(strategy, inUse);
  return {
    inputs: compileStrategy(setup).inputSeries,
    missing: (await findMissingData(setup, names, sources)) ?? null,
    nextDecision: formatDay(nextDecisionDate(strategy, nowOf(sources.settings))),
    setback: await findSetback(sources, setup),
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
  const storedNames = inUse.map(({ name }) => name);
  const earlier = await store.signals.previous(signals.filter(({ strategy }) => names.includes(strategy)));

  const views: StrategyView[] = [];
  for (const entry of entries) {
    const own = <Item extends { strategy: string }>(items: Item[]): Item | null =>
      items.find(({ strategy }) => strategy === entry.name) ?? null;
    const [signal, previous] = [own(signals), own(earlier)];
    const { setback, ...ownFacts } = entry.definition
      ? await readOwnFacts(sources, entry.definition, { inUse, names: storedNames })
      : { inputs: [], missing: null, nextDecision: null, setback: undefined };
    const today = formatDay(localTime(entry.definition?.decide.timeZone ?? 'UTC', nowOf(settings)).day);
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
    views.push({ ...facts, ...judgeState(facts, setback) });
  }
  return views;
}
