import { formatDay, periodEnd, Refusal, type Checks, type Day, type SourceSeries } from '@leadline/domain';
import { checkBy, LOST_PERCENT } from './checks';
import { hasNewBase, makesFalseStep } from './false-step';
import {
  allocateRows,
  replaceOrExtend,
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
import { dateByNewLag, dateFirstHistory, dateUpdate, dateVintages, type DatingOptions } from './release-dates';
import {
  changedCells,
  isSame,
  screenVintages,
  sideBySide,
  toSuspect,
  valuesInForce,
  type Suspect,
  type Values,
  type Vintage,
} from './vintages';

export interface LoadOptions extends DatingOptions {
  /** Start a new estimated history from this load, if it differs from the one stored. */
  restate: boolean;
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

const NOTHING = allocateRows(0);

/** Decides on which day each incoming value counts as released. `docs/point-in-time.md` has the rules. */
export function planLoad(stored: History | undefined, incoming: SourceSeries, options: LoadOptions): LoadPlan {
  if (stored && stored.frequency !== incoming.frequency) {
    if (options.restate || !options.checks || options.checks.frequency === false)
      return planLoad(undefined, incoming, options);
    const reason = `frequency: it was ${stored.frequency} and is now ${incoming.frequency}`;
    return heldBack(toSuspect(compareValues(NOTHING, incoming, incoming, options), reason));
  }
  if (incoming.releases) {
    // The source's rows are compared with the stored ones by their dates alone.
    const plan = planVintages({ ...(stored ?? NOTHING), arrivals: [] }, incoming, incoming.releases, options);
    return stored && !options.restate ? { ...plan, rows: dateVintages(stored, plan, options) } : plan;
  }
  return stored && !options.restate ? planUpdate(stored, incoming, options) : planHistory(stored, incoming, options);
}

function heldBack(suspect: Suspect): LoadPlan {
  return { rows: NOTHING, startsHistory: false, change: 'revision', suspects: [suspect] };
}

function compareValues(old: Values, wanted: Values, { frequency }: SourceSeries, options: LoadOptions): Vintage {
  const { periods, before, after } = sideBySide(old, wanted);
  const changed = changedCells(before, after);
  return {
    releasedOn: options.today,
    isRehearsed: options.receipt?.rehearsed,
    frequency,
    periods,
    before,
    after,
    changed,
  };
}

function planHistory(stored: History | undefined, incoming: SourceSeries, options: LoadOptions): LoadPlan {
  const vintage = compareValues(NOTHING, incoming, incoming, options);
  const reason = checkBy(options.checks)(vintage);
  if (reason) return heldBack(toSuspect(vintage, reason));

  const rows = dateFirstHistory(incoming, options);
  return { ...replaceOrExtend(stored ?? NOTHING, rows), change: stored ? 'restated' : 'first history', suspects: [] };
}

/** Estimated dates rest on the lag, so a corrected lag dates them again. */
export function planNewLag(stored: History, lag: number, today: Day): LoadPlan {
  return { ...replaceOrExtend(stored, dateByNewLag(stored, lag, today)), change: 'new lag', suspects: [] };
}

function planVintages(stored: Rows, incoming: SourceSeries, releases: Int32Array, options: LoadOptions): LoadPlan {
  const { name, frequency, periods, values } = incoming;
  const fromSource = { periods, values, releases, bases: new Uint8Array(periods.length).fill(SOURCE) };
  const newest = lastRelease(fromSource);
  // A day's grace, since the source may be in a later time zone.
  if (newest > options.today + 1 && !options.receipt?.rehearsed)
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
  return checkBy({ unit, lostHistory: false, jump: false, future: false })(
    compareValues(old, wanted, incoming, options),
  );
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

function planUpdate(stored: History, incoming: SourceSeries, options: LoadOptions): LoadPlan {
  const { periods, before, after } = sideBySide(valuesInForce(stored), incoming);
  const newBase = hasNewBase(before, after);
  const isRebase = newBase || makesFalseStep(before, after);
  // Periods that a load leaves out keep their values, unless those are now in an old base year.
  if (!newBase)
    for (let cell = 0; cell < periods.length; cell++) if (Number.isNaN(after[cell])) after[cell] = before[cell];

  const changed = changedCells(before, after);
  const [{ frequency }, isRehearsed] = [incoming, options.receipt?.rehearsed];
  const vintage = { releasedOn: options.today, isRehearsed, frequency, periods, before, after, changed };
  const reason = checkBy(options.checks)(vintage);
  if (reason) return heldBack(toSuspect(vintage, reason));

  const change = changed.some((cell) => !Number.isNaN(before[cell])) ? 'revision' : 'new periods';
  return { rows: dateUpdate(stored, vintage, isRebase, options), startsHistory: false, change, suspects: [] };
}
