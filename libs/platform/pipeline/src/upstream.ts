// A run makes the series of the strategies that it reads before it plans its own work. Each of those strategies is
// walked forward under a pin of its own, on the run's position of the ledger.
import { formatDay, type Day } from '@leadline/domain';
import type { History } from '@leadline/series';
import type { Artifacts, Pin, Run, Store } from '@leadline/store';
import {
  compileStrategy,
  dateForReader,
  dateOnOrBefore,
  hashJson,
  lastDateRead,
  listFeedSeries,
  NUMERICS_VERSION,
  upstreamSetup,
  type ResolvedStrategy,
  type StrategySeries,
} from '@leadline/strategy';

type ReaderPin = Pick<Pin, 'upstream' | 'calendar'>;

export function strategySeriesIn(store: Store): Artifacts<StrategySeries> {
  return store.artifacts('strategy-series');
}

export function strategySeriesKey({ upstream }: ReaderPin, strategy: string): string {
  return hashJson(NUMERICS_VERSION, upstream?.key, strategy);
}

/** What a pin holds of the strategies that its own reads. The key covers all that their series depend on. */
export function pinUpstream(
  setup: ResolvedStrategy,
  data: Pick<Pin, 'ledger' | 'series' | 'calendar'>,
  until: Day,
  revised: NonNullable<Pin['upstream']>['revised'],
): Pin['upstream'] {
  const { reads, upstream: strategies } = setup;
  if (!reads || !strategies) return undefined;
  return { reads, strategies, until, revised, key: hashJson(reads, strategies, data, until, revised) };
}

/** The series of each strategy that a pin reads, by that strategy's name. They must have been made. */
export async function loadStrategySeries(store: Store, pin: ReaderPin): Promise<Map<string, StrategySeries>> {
  const names = pin.upstream?.strategies.map(({ strategy }) => strategy.name) ?? [];
  if (names.length === 0) return new Map();
  const made = await strategySeriesIn(store).require(names.map((name) => strategySeriesKey(pin, name)));
  return new Map(names.map((name, at) => [name, made[at]]));
}

/** The same as histories, each released when the pin's own strategy could first read it. */
export async function loadStrategyHistories(store: Store, pin: ReaderPin): Promise<History[]> {
  const { upstream, calendar } = pin;
  if (!upstream || !calendar) return [];
  const made = await loadStrategySeries(store, pin);
  return upstream.strategies.flatMap(({ strategy: { name, decide } }) =>
    (made.get(name)?.histories ?? []).map((history) => dateForReader(history, decide, calendar.decide)),
  );
}

/** The first of the strategies that a pin reads whose series are not in the cache. The others stay until the run has ended. */
export async function findUnmadeUpstream(store: Store, pin: ReaderPin): Promise<string | undefined> {
  const names = pin.upstream?.strategies.map(({ strategy }) => strategy.name) ?? [];
  if (names.length === 0) return undefined;
  const keys = names.map((name) => strategySeriesKey(pin, name));
  await strategySeriesIn(store).markUsed(keys);
  const made = await strategySeriesIn(store).present(keys);
  return names.find((_, at) => !made.has(keys[at]));
}

/** The run as the tasks of one of the strategies that it reads see it. */
export function upstreamRun(run: Run, name: string): Run {
  const { upstream, calendar, ledger, series, salt, scrambleAfter } = run.pin ?? {};
  if (!upstream || !calendar || ledger === undefined || !series) throw new Error(`run ${run.id} reads no strategy`);
  const all = { upstream: upstream.strategies };
  const setup = upstreamSetup(all, name);
  const { strategy, assets, reads, upstream: strategies } = setup;
  const between = upstream.strategies
    .map((each) => each.strategy.name)
    .filter((other) => upstreamSetup(all, other).upstream?.some((each) => each.strategy.name === name));
  const own = new Set(listFeedSeries(setup, 'allSeries'));
  const to = dateOnOrBefore(strategy.decide.every, upstream.until);
  // A GPU would not train the same again, so a replay takes its fits from the cache.
  const keepsFits = run.request.kind === 'replay' && compileStrategy(setup).engine === 'cuda';
  const pin: Pin = {
    ledger,
    series: series.filter((each) => own.has(each.name)),
    assets,
    to,
    correctedBefore: to,
    // What a reader was published without stays hidden from this strategy too, or the reader's past would move.
    calendar: { ...calendar, strategy: name, decide: strategy.decide, readers: [calendar.strategy, ...between] },
    salt: keepsFits ? undefined : salt,
    scrambleAfter,
    upstream: reads && strategies && { ...upstream, reads, strategies },
  };
  return { ...run, strategy, pin };
}

/** Why a strategy must not publish for a date: one that it reads is paused, or the signal that it would read is retracted. */
export async function findUpstreamHold(
  { signals }: Store,
  setup: ResolvedStrategy,
  date: Day,
): Promise<string | undefined> {
  if (!setup.upstream) return undefined;
  const pauses = await signals.pauses();
  for (const { strategy } of setup.upstream) {
    const { name } = strategy;
    const pause = pauses.find((each) => each.strategy === name);
    if (pause) return `waiting for ${name}, which is paused: ${pause.reason}`;
    const signal = await signals.standing(name, formatDay(lastDateRead(strategy.decide, setup.strategy.decide, date)));
    if (signal?.retraction)
      return `waiting for ${name}, whose signal for ${signal.asOf} is retracted: ${signal.retraction.reason}`;
  }
  return undefined;
}
