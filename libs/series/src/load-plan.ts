import { formatDay, periodEnd, Refusal, type Day, type SourceSeries } from '@leadline/domain';
import { forEachInForce } from './as-of';
import {
  allocateRows,
  ARRIVAL,
  ESTIMATED,
  filterRows,
  firstRelease,
  lastRelease,
  mergeRows,
  RowWriter,
  SOURCE,
  type History,
  type Rows,
} from './history';
import { summarise } from './summary';
import { lostHistory, screenVintages, type SkippedVintage } from './vintages';

export interface LoadOptions {
  lag: number;
  today: Day;
  /** Start a new estimated history from this load, if it differs from the one stored. */
  restate: boolean;
}

/** What to append to the store. No rows means that the load changes nothing. */
export interface LoadPlan {
  rows: Rows;
  /** The rows stand in for all that came before, for runs that pin this load or a later one. */
  startsHistory: boolean;
  change: 'first history' | 'new periods' | 'revision' | 'vintages' | 'restated' | 'new lag';
  skipped: SkippedVintage[];
}

/** The fewest changed values, and the least common shift in them, that mark a new base year. */
const REBASE = { periods: 12, shift: 0.02 };

/** Decides on which day each incoming value counts as released. `docs/point-in-time.md` has the rules. */
export function planLoad(stored: History | undefined, incoming: SourceSeries, options: LoadOptions): LoadPlan {
  if (incoming.releases) return planVintages(stored ?? allocateRows(0), incoming, incoming.releases, options);
  if (stored && !options.restate) return planUpdate(stored, incoming, options);

  const { periods, values, frequency } = incoming;
  const releases = periods.map((period) => Math.min(periodEnd(period, frequency) + options.lag, options.today));
  const rows = { periods, values, releases, bases: new Uint8Array(periods.length).fill(ESTIMATED) };
  return {
    ...replaceOrExtend(stored ?? allocateRows(0), rows),
    change: stored ? 'restated' : 'first history',
    skipped: [],
  };
}

/** Estimated dates rest on the lag, so a corrected lag dates them again. */
export function planNewLag(stored: History, lag: number, today: Day): LoadPlan {
  const rows = { ...stored, releases: stored.releases.slice() };
  const firmDates = [...new Set(stored.releases.filter((_, row) => stored.bases[row] !== ESTIMATED))].sort(
    (a, b) => a - b,
  );
  stored.periods.forEach((period, row) => {
    if (stored.bases[row] !== ESTIMATED) return;
    // A value stays between the same two revisions, which may have had other base years.
    const after = firmDates.findLast((day) => day < stored.releases[row]) ?? -Infinity;
    const until = firmDates.find((day) => day >= stored.releases[row]) ?? today;
    rows.releases[row] = Math.min(Math.max(periodEnd(period, stored.frequency) + lag, after), until);
  });
  return { ...replaceOrExtend(stored, rows), change: 'new lag', skipped: [] };
}

/** Appends only what is new when the wanted rows include all the stored ones. */
function replaceOrExtend(stored: Rows, wanted: Rows): Pick<LoadPlan, 'rows' | 'startsHistory'> {
  let matched = 0;
  const added = filterRows(wanted, (row) => {
    const isStored =
      stored.periods[matched] === wanted.periods[row] &&
      stored.releases[matched] === wanted.releases[row] &&
      stored.bases[matched] === wanted.bases[row] &&
      Object.is(stored.values[matched], wanted.values[row]);
    if (isStored) matched++;
    return !isStored;
  });
  const extendsStored = matched > 0 && matched === stored.periods.length;
  return extendsStored ? { rows: added, startsHistory: false } : { rows: wanted, startsHistory: true };
}

function planVintages(
  stored: Rows,
  incoming: SourceSeries,
  releases: Int32Array,
  { lag, today, restate }: LoadOptions,
): LoadPlan {
  const { name, frequency, periods, values } = incoming;
  const fromSource = { periods, values, releases, bases: new Uint8Array(periods.length).fill(SOURCE) };
  const [from, to] = [firstRelease(fromSource), lastRelease(fromSource)];
  // A day's grace, since the source may be in a later time zone.
  if (to > today + 1) throw new Refusal(`${name} has a vintage dated ${formatDay(to)}, which is in the future`);

  const earlier = filterRows(stored, (row) => stored.bases[row] === SOURCE);
  const { rows: vintages, skipped } = screenVintages(mergeRows(earlier, fromSource), lostHistory);
  const [had, has] = [summarise(stored).periods, summarise(vintages).periods];
  if (has * 2 < had && !restate) {
    const reason = `it would replace a history of ${had} periods with one of ${has}`;
    return { rows: allocateRows(0), startsHistory: false, change: 'vintages', skipped: [{ releasedOn: to, reason }] };
  }
  const firstVintage = Math.min(from, firstRelease(earlier));
  const estimates = new RowWriter(vintages.periods.length);
  vintages.periods.forEach((period, row) => {
    if (vintages.releases[row] !== firstVintage) return;
    const estimate = periodEnd(period, frequency) + lag;
    if (estimate < firstVintage) estimates.add(period, estimate, vintages.values[row], ESTIMATED);
  });
  return { ...replaceOrExtend(stored, mergeRows(estimates.finish(), vintages)), change: 'vintages', skipped };
}

function planUpdate(
  stored: History,
  { periods, values, frequency }: SourceSeries,
  { lag, today }: LoadOptions,
): LoadPlan {
  const before = new Map<Day, number>();
  forEachInForce(stored, Infinity, (row) => before.set(stored.periods[row], stored.values[row]));
  const changes = new Map<Day, number>();
  const ratios: number[] = [];
  let overlap = 0;
  periods.forEach((period, row) => {
    const held = before.get(period);
    if (held !== values[row]) changes.set(period, values[row]);
    if (held !== undefined) overlap++;
    if (held !== undefined && held !== values[row]) ratios.push(values[row] / held);
  });

  const isRevision = ratios.length > 0;
  if (isRebase(ratios, overlap)) {
    // Periods that the load leaves out are still in the old base year.
    const mentioned = new Set(periods);
    for (const period of before.keys()) if (!mentioned.has(period)) changes.set(period, NaN);
  }
  const reason = lostHistory({ releasedOn: today, changes, before });
  const change = isRevision ? 'revision' : 'new periods';
  if (reason) return { rows: allocateRows(0), startsHistory: false, change, skipped: [{ releasedOn: today, reason }] };

  // A new period must not appear beside values from before the last revision.
  const lastFirmDate = lastRelease(filterRows(stored, (row) => stored.bases[row] !== ESTIMATED));
  const rows = new RowWriter(changes.size);
  for (const [period, value] of [...changes].sort(([a], [b]) => a - b)) {
    const estimate = Math.min(periodEnd(period, frequency) + lag, today);
    if (isRevision) rows.add(period, Math.max(today, lastFirmDate), value, ARRIVAL);
    else rows.add(period, Math.max(estimate, lastFirmDate), value, ESTIMATED);
  }
  return { rows: rows.finish(), startsHistory: false, change, skipped: [] };
}

/** Every shared value moved, and nearly all of them the same way. */
function isRebase(ratios: number[], overlap: number): boolean {
  if (ratios.length < Math.max(REBASE.periods, overlap)) return false;
  const sorted = Float64Array.from(ratios).sort();
  const tenth = Math.floor(sorted.length / 10);
  return sorted[tenth] > 1 + REBASE.shift || sorted[sorted.length - 1 - tenth] < 1 - REBASE.shift;
}
