import { formatDay, periodEnd, Refusal, type Checks, type Day, type SourceSeries } from '@leadline/domain';
import { checkBy, LOST_PERCENT } from './checks';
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
  knownValue,
  type History,
  type Rows,
} from './history';
import {
  changedCells,
  isSame,
  screenVintages,
  sideBySide,
  suspectOf,
  valuesInForce,
  type Suspect,
  type Values,
  type Vintage,
} from './vintages';

export interface LoadOptions {
  lag: number;
  today: Day;
  /** Start a new estimated history from this load, if it differs from the one stored. */
  restate: boolean;
  /** The load was held back, so what it adds to a history is known from today and no earlier. */
  late?: boolean;
  /** Without them, nothing is suspect. */
  checks?: Checks;
}

/** What to append to the store. No rows means that the load changes nothing. */
export interface LoadPlan {
  rows: Rows;
  /** The rows stand in for all that came before, for runs that pin this load or a later one. */
  startsHistory: boolean;
  change: 'first history' | 'new periods' | 'revision' | 'vintages' | 'restated' | 'new lag' | 'withdrawn' | 'restored';
  suspects: Suspect[];
}

/** The fewest changed values, and the least common shift in them, that mark a new base year. */
const REBASE = { periods: 12, shift: 0.02 };
const NOTHING = allocateRows(0);

/** Decides on which day each incoming value counts as released. `docs/point-in-time.md` has the rules. */
export function planLoad(stored: History | undefined, incoming: SourceSeries, options: LoadOptions): LoadPlan {
  if (stored && stored.frequency !== incoming.frequency) {
    if (options.restate || !options.checks || options.checks.frequency === false)
      return planLoad(undefined, incoming, options);
    const reason = `frequency: it was ${stored.frequency} and is now ${incoming.frequency}`;
    return heldBack(suspectOf(vintageOf(NOTHING, incoming, incoming, options), reason));
  }
  if (incoming.releases) return planVintages(stored ?? NOTHING, incoming, incoming.releases, options);
  return stored && !options.restate ? planUpdate(stored, incoming, options) : planHistory(stored, incoming, options);
}

function heldBack(suspect: Suspect): LoadPlan {
  return { rows: NOTHING, startsHistory: false, change: 'revision', suspects: [suspect] };
}

function vintageOf(old: Values, wanted: Values, { frequency }: SourceSeries, { today }: LoadOptions): Vintage {
  const { periods, before, after } = sideBySide(old, wanted);
  return { releasedOn: today, frequency, periods, before, after, changed: changedCells(before, after) };
}

function planHistory(stored: History | undefined, incoming: SourceSeries, options: LoadOptions): LoadPlan {
  const vintage = vintageOf(NOTHING, incoming, incoming, options);
  const reason = checkBy(options.checks)(vintage);
  if (reason) return heldBack(suspectOf(vintage, reason));

  const { periods, values, frequency } = incoming;
  const releases = periods.map((period) => Math.min(periodEnd(period, frequency) + options.lag, options.today));
  const rows = { periods, values, releases, bases: new Uint8Array(periods.length).fill(ESTIMATED) };
  return { ...replaceOrExtend(stored ?? NOTHING, rows), change: stored ? 'restated' : 'first history', suspects: [] };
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
  return { ...replaceOrExtend(stored, rows), change: 'new lag', suspects: [] };
}

/** Appends only what is new when the wanted rows include all the stored ones. */
export function replaceOrExtend(stored: Rows, wanted: Rows): Pick<LoadPlan, 'rows' | 'startsHistory'> {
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

function planVintages(stored: Rows, incoming: SourceSeries, releases: Int32Array, options: LoadOptions): LoadPlan {
  const { name, frequency, periods, values } = incoming;
  const fromSource = { periods, values, releases, bases: new Uint8Array(periods.length).fill(SOURCE) };
  const newest = lastRelease(fromSource);
  // A day's grace, since the source may be in a later time zone.
  if (newest > options.today + 1)
    throw new Refusal(`${name} has a vintage dated ${formatDay(newest)}, which is in the future`);

  const earlier = filterRows(stored, (row) => stored.bases[row] === SOURCE);
  const isStored = ({ releasedOn, periods: cells, after, changed }: Vintage): boolean =>
    changed.every((cell) => isSame(knownValue(earlier, cells[cell], releasedOn), after[cell]));
  const check = checkBy(options.checks);
  const { rows: vintages, suspects } = screenVintages(mergeRows(earlier, fromSource), frequency, (vintage) =>
    isStored(vintage) ? undefined : check(vintage),
  );
  if (vintages.periods.length === 0) return { rows: NOTHING, startsHistory: false, change: 'vintages', suspects };

  const addition = replaceOrExtend(stored, mergeRows(estimatesBefore(vintages, incoming, options), vintages));
  if (addition.startsHistory && stored.periods.length > 0 && !options.restate) {
    const storedDates = new Set(earlier.releases);
    const reason =
      suspects.find(({ releasedOn }) => storedDates.has(releasedOn))?.reason ??
      reasonToKeep(valuesInForce(stored), valuesInForce(vintages), incoming, options);
    if (reason) return heldBack({ releasedOn: newest, reason, span: [periods[0], periods[periods.length - 1]] });
  }
  return { ...addition, change: 'vintages', suspects };
}

/** Vintages that agree with each other may still be a poor exchange for the history that they replace. */
function reasonToKeep(old: Values, wanted: Values, incoming: SourceSeries, options: LoadOptions): string | undefined {
  if (!options.checks) return undefined;
  const { unit, lostHistory = LOST_PERCENT } = options.checks;
  const [had, has] = [old.periods.length, wanted.periods.length];
  if (lostHistory !== false && (had - has) * 100 > had * lostHistory)
    return `lostHistory: it would replace a history of ${had} periods with one of ${has}`;
  return checkBy({ unit, lostHistory: false, jump: false })(vintageOf(old, wanted, incoming, options));
}

function estimatesBefore(vintages: Rows, { frequency }: SourceSeries, { lag }: LoadOptions): Rows {
  const firstVintage = firstRelease(vintages);
  const estimates = new RowWriter(vintages.periods.length);
  vintages.periods.forEach((period, row) => {
    if (vintages.releases[row] !== firstVintage) return;
    const estimate = periodEnd(period, frequency) + lag;
    if (estimate < firstVintage) estimates.add(period, estimate, vintages.values[row], ESTIMATED);
  });
  return estimates.finish();
}

function planUpdate(stored: History, incoming: SourceSeries, { lag, today, late, checks }: LoadOptions): LoadPlan {
  const { frequency } = incoming;
  const { periods, before, after } = sideBySide(valuesInForce(stored), incoming);
  const ratios: number[] = [];
  let overlap = 0;
  for (let cell = 0; cell < periods.length; cell++) {
    if (Number.isNaN(before[cell]) || Number.isNaN(after[cell])) continue;
    overlap++;
    if (before[cell] !== after[cell]) ratios.push(after[cell] / before[cell]);
  }
  // Periods that a load leaves out keep their values, unless those are now in an old base year.
  if (!isRebase(ratios, overlap))
    for (let cell = 0; cell < periods.length; cell++) if (Number.isNaN(after[cell])) after[cell] = before[cell];

  const vintage = { releasedOn: today, frequency, periods, before, after, changed: changedCells(before, after) };
  const reason = checkBy(checks)(vintage);
  if (reason) return heldBack(suspectOf(vintage, reason));

  const isRevision = ratios.length > 0;
  // A new period must not appear beside values from before the last revision.
  const lastFirmDate = lastRelease(filterRows(stored, (row) => stored.bases[row] !== ESTIMATED));
  const rows = new RowWriter(vintage.changed.length);
  for (const cell of vintage.changed) {
    const estimate = Math.min(periodEnd(periods[cell], frequency) + lag, today);
    if (isRevision || late) rows.add(periods[cell], Math.max(today, lastFirmDate), after[cell], ARRIVAL);
    else rows.add(periods[cell], Math.max(estimate, lastFirmDate), after[cell], ESTIMATED);
  }
  return { rows: rows.finish(), startsHistory: false, change: isRevision ? 'revision' : 'new periods', suspects: [] };
}

/** Every shared value moved, and nearly all of them the same way. */
function isRebase(ratios: number[], overlap: number): boolean {
  if (ratios.length < Math.max(REBASE.periods, overlap)) return false;
  const sorted = Float64Array.from(ratios).sort();
  const tenth = Math.floor(sorted.length / 10);
  return sorted[tenth] > 1 + REBASE.shift || sorted[sorted.length - 1 - tenth] < 1 - REBASE.shift;
}
