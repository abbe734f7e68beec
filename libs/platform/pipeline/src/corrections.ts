import { parseDay, type Day } from '@leadline/domain';
import type { Artifacts, Pin, Run, Store } from '@leadline/store';
import {
  compileStrategy,
  dataDigests,
  hashJson,
  NUMERICS_VERSION,
  type OwnRow,
  type ResolvedStrategy,
} from '@leadline/strategy';
import { datedHistories, firstDateNeeded, pinnedHistories, requirePlan } from './pinned';
import type { RunInputs } from './run-inputs';
import type { SideWalk } from './tasks/task-graph';
import type { ThreadPool } from './threads/thread-pool';

// A walk forward runs over corrected readings, so that a bad print leaves no trace in later decisions. Each corrected
// date's own row, which is the decision as it stood at its cutoff, therefore comes from a short walk on the side.

const ownRowsIn = (store: Store): Artifacts<OwnRow> => store.artifacts('own-row');

/** The decision dates up to the pin's whose inputs were corrected while they stood, with the instant of the last correction. */
export async function findCorrections(store: Store, setup: ResolvedStrategy, pin: Pin): Promise<Map<Day, number>> {
  const inputs = new Set(compileStrategy(setup).inputSeries);
  const first = parseDay(setup.strategy.decide.from);
  const corrections = (
    await datedHistories(store, { ...pin, series: pin.series.filter(({ name }) => inputs.has(name)) })
  )
    .flatMap((dated) => [...dated.corrections])
    .filter(([date]) => date >= first && date <= pin.to);
  return new Map(corrections.sort(([dateA, atA], [dateB, atB]) => dateA - dateB || atA - atB));
}

/** The cache key of each corrected date's own row, for the dates before the pin's own. */
async function findOwnRowKeys(store: Store, setup: ResolvedStrategy, pin: Pin): Promise<Map<Day, string>> {
  const dates = [...(await findCorrections(store, setup, pin)).keys()].filter((date) => date < pin.to);
  if (dates.length === 0) return new Map();
  // A row rests on what had come by its date, and on the corrections of the dates before it.
  const asItCame = dataDigests(await pinnedHistories(store, { ...pin, correctedBefore: -Infinity }));
  const corrected = dataDigests(await pinnedHistories(store, pin));
  const { inputSeries } = compileStrategy(setup);
  const definition = hashJson(NUMERICS_VERSION, setup);
  return new Map(
    dates.map((date) => [
      date,
      hashJson(definition, date, asItCame(inputSeries, date), corrected(inputSeries, date - 1)),
    ]),
  );
}

/** The side walks that a run still needs. A live run also decides its own date again, if that has been corrected. */
export async function planSideWalks(
  store: Store,
  setup: ResolvedStrategy,
  pin: Pin,
  isLive: boolean,
): Promise<SideWalk[]> {
  const keys = await findOwnRowKeys(store, setup, pin);
  await ownRowsIn(store).markUsed([...keys.values()]);
  const cached = await ownRowsIn(store).present([...keys.values()]);
  const walks = [...keys].flatMap(([date, key]) =>
    cached.has(key) ? [] : { from: date, to: date, correctedBefore: date },
  );
  const corrects = isLive && (await findCorrections(store, setup, pin)).has(pin.to);
  return corrects ? [...walks, { from: pin.to, to: pin.to, correctedBefore: pin.to + 1 }] : walks;
}

/** The own rows of the corrected dates before a run's last. Its side walks must have been done. */
export async function loadOwnRows(
  store: Store,
  pool: ThreadPool,
  inputs: RunInputs,
  run: Run,
): Promise<Map<Day, OwnRow>> {
  const { setup, pin } = requirePlan(run);
  const keys = await findOwnRowKeys(store, setup, pin);
  const cached = await ownRowsIn(store).get([...keys.values()]);
  const rows = new Map<Day, OwnRow>();
  for (const [date, key] of keys) {
    let row = cached.get(key);
    if (!row) {
      const from = firstDateNeeded(setup.strategy, date);
      const { walk } = await inputs.walkForward({ ...run, pin: { ...pin, from, to: date, correctedBefore: date } });
      row = await pool.run('decideOwnRow', walk, date);
      await ownRowsIn(store).put([[key, row]]);
    }
    rows.set(date, row);
  }
  return rows;
}
