import { dayAt, instantOf, periodEnd, type Day, type SourceSeries } from '@leadline/domain';
import { createArrival, graceStart, type Arrival, type Receipt } from './arrival';
import { countUpTo } from './column';
import {
  ARRIVAL,
  ESTIMATED,
  lastRelease,
  listArrivals,
  rowInForce,
  RowWriter,
  SOURCE,
  type History,
  type Rows,
} from './history';
import { freshUntil } from './summary';
import type { Vintage } from './vintages';

// The dates given here are days in UTC, for listing a series. A strategy dates each row that has an arrival again, by
// its own cutoff and time zone. `docs/point-in-time.md` has the rules.

export interface DatingOptions {
  lag: number;
  today: Day;
  /** Absent for a load that was stored before receipts were kept, whose rows go by their day alone. */
  receipt?: Receipt;
  /** The load was held back, so what it adds to the end of a history is known from now and no earlier. */
  late?: boolean;
}

const dayOfInstant = (instant: number): Day => dayAt(new Date(instant));
const noonOn = (day: Day): number => instantOf(day + 0.5).getTime();

/** The day on which a period is due, unless it arrived sooner, but never before the period begins. */
export function estimateRelease(period: Day, due: Day, arrivedOn: Day): Day {
  return Math.max(period, Math.min(due, arrivedOn));
}

/** Under a clock, a file that runs on past that clock did not arrive then, so only the lag can date its periods. */
function runsPastClock(periods: Int32Array, { today, receipt }: DatingOptions): boolean {
  return receipt?.rehearsed === true && periods[periods.length - 1] > today + 1;
}

/** A first or restated history: each period's end plus the lag, unless it arrived sooner. */
export function dateFirstHistory({ periods, values, frequency }: SourceSeries, options: DatingOptions): Rows {
  const { lag, today, receipt } = runsPastClock(periods, options) ? { lag: options.lag, today: Infinity } : options;
  const arrival = receipt && createArrival(receipt);
  const rows = new RowWriter(periods.length);
  periods.forEach((period, row) => {
    const due = periodEnd(period, frequency) + lag;
    const keepsArrival = due >= today || row === periods.length - 1;
    rows.add(period, estimateRelease(period, due, today), values[row], ESTIMATED, keepsArrival ? arrival : undefined);
  });
  return rows.finish();
}

/** Whether the series was fresh when its feed was last fetched. */
function isFollowed(stored: History, receipt: Receipt | undefined): receipt is Required<Receipt> {
  if (receipt?.lookedAt === undefined) return false;
  const newest = stored.periods.length - 1;
  const arrival = stored.arrivals?.[stored.periods.indexOf(stored.periods[newest])];
  // An earlier file of this same fetch may have brought the series up to date.
  if (arrival?.ledger === receipt.ledger && arrival.hiddenUntil === undefined) return false;
  return dayOfInstant(receipt.lookedAt) <= freshUntil(stored, stored.periods[newest]);
}

/** The instant of the last rebase, or -Infinity. */
function lastRebase(rows: Rows): number {
  return listArrivals(rows).reduce((last, [, { at, isRebase }]) => (isRebase ? Math.max(last, at) : last), -Infinity);
}

/** A revision that has no arrival may have been a rebase, if it changed more than one value. */
function lastUnmarkedRebase({ periods, releases, bases, arrivals }: Rows, today: Day): number {
  const days = new Set<Day>();
  let last = -Infinity;
  for (let row = 1; row < periods.length; row++) {
    if (periods[row] !== periods[row - 1] || bases[row] === ESTIMATED || arrivals?.[row]) continue;
    if (days.has(releases[row]) && releases[row] <= today) last = Math.max(last, releases[row]);
    days.add(releases[row]);
  }
  return last === -Infinity ? last : instantOf(last).getTime();
}

/** The rows of a delivery without vintage dates, for a series that has a history. */
export function dateUpdate(stored: History, vintage: Vintage, isRebase: boolean, options: DatingOptions): Rows {
  const { periods, after, changed, frequency } = vintage;
  const { lag, today, receipt, late } = options;
  const now = receipt?.at ?? noonOn(today);
  const arrive = (facts?: Partial<Arrival>): Arrival | undefined => receipt && createArrival(receipt, facts);
  const [oldest, newest] = [stored.periods[0], stored.periods[stored.periods.length - 1]];
  const isNews = changed.some((cell) => periods[cell] > newest);
  const revision = arrive({ hiddenUntil: now, isNews, isRebase });
  const followed = isFollowed(stored, receipt);
  const rebasedAt = Math.min(now, Math.max(lastRebase(stored), lastUnmarkedRebase(stored, today)));
  const revised = new Set(changed.map((cell) => periods[cell]));
  const isFromFuture = runsPastClock(periods, options);
  const rows = new RowWriter(changed.length);

  for (const cell of changed) {
    const [period, value] = [periods[cell], after[cell]];
    const replaced = rowInForce(stored, period);
    if (replaced >= 0) {
      rows.add(period, Math.max(today, stored.releases[replaced]), value, ARRIVAL, revision);
      continue;
    }

    const due = periodEnd(period, frequency) + lag;
    if (isFromFuture && due > today) {
      rows.add(period, due, value, ESTIMATED);
      continue;
    }

    // A gap that is filled while its value is still fresh is a late value. Any other is a backfill.
    const isRecent = followed && period > oldest && dayOfInstant(receipt.lookedAt) <= freshUntil(stored, period);
    const isBackfill = period < newest && !isRecent;
    // A backfill is in the base year of the period after it, and a new period in the latest.
    const next = countUpTo(stored.periods, period);
    if (isRebase && (!isBackfill || revised.has(stored.periods[next]))) {
      rows.add(period, Math.max(period, today), value, ARRIVAL, revision);
      continue;
    }
    if (late && !isBackfill) {
      rows.add(period, Math.max(period, today), value, ARRIVAL, arrive({ hiddenUntil: now }));
      continue;
    }

    const baseBegan = isBackfill ? rebaseOfPeriod(stored, next, now) : rebasedAt;
    // The day of that instant may be one later in a strategy's own time zone, and one more after its cutoff.
    const floor = baseBegan > -Infinity && due <= dayOfInstant(baseBegan) + 2 ? baseBegan : -Infinity;
    const hiddenUntil = Math.max(floor, followed && !isBackfill ? graceStart(receipt) : -Infinity);
    const estimate = estimateRelease(period, due, today);
    if (hiddenUntil > -Infinity)
      rows.add(period, Math.max(estimate, dayOfInstant(hiddenUntil)), value, ESTIMATED, arrive({ hiddenUntil }));
    else rows.add(period, estimate, value, ESTIMATED, due >= today || cell === changed.at(-1) ? arrive() : undefined);
  }
  return rows.finish();
}

/** The instant of the last rebase that changed the period whose first row this is. */
function rebaseOfPeriod({ periods, arrivals }: Rows, first: number, now: number): number {
  let last = -Infinity;
  for (let row = first + 1; periods[row] === periods[first]; row++) {
    const arrival = arrivals?.[row];
    if (arrival?.isRebase) last = Math.min(arrival.at, now);
  }
  return last;
}

/** Vintages keep their source's dates. Those that continue a followed series are hidden like any other late value. */
export function dateVintages(
  stored: History,
  { rows, startsHistory }: { rows: Rows; startsHistory: boolean },
  { receipt }: DatingOptions,
): Rows {
  const { periods, releases, values } = rows;
  const continues = stored.bases.includes(SOURCE) && isFollowed(stored, receipt);
  const newest = continues ? lastRelease(stored) : Infinity;
  const isNews = periods.some((period, row) => period === periods[row - 1] || rowInForce(stored, period) >= 0);
  const arrival = receipt && createArrival(receipt, { hiddenUntil: graceStart(receipt), isNews });
  const arrivals: Rows['arrivals'] = [];
  periods.forEach((period, row) => {
    const same = startsHistory ? rowInForce(stored, period, releases[row]) : -1;
    const isStored = stored.releases[same] === releases[row] && Object.is(stored.values[same], values[row]);
    const kept = isStored ? stored.arrivals?.[same] : releases[row] >= newest ? arrival : undefined;
    if (kept && rows.bases[row] === SOURCE) arrivals[row] = kept;
  });
  return { ...rows, arrivals };
}

/** The same history, with its estimated dates made from another lag. None moves past its arrival, or across a rebase. */
export function dateByNewLag(stored: History, lag: number, today: Day): Rows {
  const { periods, bases, frequency } = stored;
  const [releases, arrivals] = [stored.releases.slice(), stored.arrivals?.slice() ?? []];
  const mayRebase = (row: number): boolean => bases[row] !== ESTIMATED && (arrivals[row]?.isRebase ?? true);
  const rebases = Int32Array.from(new Set(stored.releases.filter((_, row) => mayRebase(row)))).sort();
  // The history came from a file that ran on past the clock.
  const isFromFuture = periods[periods.length - 1] > today + 1;
  /** The last row of each load keeps its arrival, which is also that of the rows just before it. */
  let delivery: Arrival | undefined;

  for (let row = periods.length - 1; row >= 0; row--) {
    if (bases[row] !== ESTIMATED) continue;
    delivery = arrivals[row] ?? (delivery?.hiddenUntil === undefined ? delivery : undefined);
    const due = periodEnd(periods[row], frequency) + lag;
    const arrivedOn = delivery ? dayOfInstant(delivery.at) : isFromFuture ? Infinity : today;
    if (delivery && due >= arrivedOn) arrivals[row] = delivery;

    const hiddenUntil = arrivals[row]?.hiddenUntil;
    const place = countUpTo(rebases, stored.releases[row] - 1);
    const earliest = hiddenUntil === undefined ? (rebases[place - 1] ?? -Infinity) : dayOfInstant(hiddenUntil);
    const revisedOn = periods[row + 1] === periods[row] ? releases[row + 1] : Infinity;
    const latest = Math.min(
      hiddenUntil === undefined ? (rebases[place] ?? Infinity) : Infinity,
      revisedOn,
      Math.max(arrivedOn, periods[row]),
    );
    releases[row] = Math.min(Math.max(due, earliest), latest);
  }
  return { periods, releases, values: stored.values, bases, arrivals };
}
