import { dayAt, periodEnd, type Day } from '@leadline/domain';
import { estimateRelease, listArrivals, RowWriter, SOURCE, type Arrival, type History } from '@leadline/series';
import { DecisionCalendar, type Publication } from './decision-calendar';

/** A series as one strategy's decisions see it. */
export interface DatedHistory {
  history: History;
  /** The decision dates whose reading was corrected while they stood, each with the instant of its last correction. */
  corrections: Map<Day, number>;
}

/**
 * Dates each row that has an arrival by the strategy's own cutoffs and publications.
 *
 * A correction or a late value that came while a decision stood is then moved back to that decision's date, for the dates
 * before `correctedBefore`. Every later decision had it anyway, and so runs as though the right value had come on time.
 * The decision that it corrects must not see it: ask for that one with its own date as `correctedBefore`.
 */
export function dateHistory(stored: History, calendar: DecisionCalendar, correctedBefore = Infinity): DatedHistory {
  const history = withOwnDates(stored, calendar);
  const moves = findCorrections(history, calendar);
  const corrections = new Map<Day, number>();
  for (const [row, date] of moves) {
    corrections.set(date, Math.max(corrections.get(date) ?? -Infinity, history.arrivals?.[row]?.at ?? -Infinity));
    if (date >= correctedBefore) moves.delete(row);
  }
  return { history: withCorrections(history, moves), corrections };
}

/** A series for people to read: a late value is dated after the decisions that lacked it, but no later than its arrival. */
export function dateForListing(stored: History, publications: Publication[]): History {
  const calendar = new DecisionCalendar({ every: 'day', timeZone: 'UTC' }, publications);
  const { periods, bases } = stored;
  const releases = stored.releases.slice();
  for (const [row, arrival] of listArrivals(stored)) {
    if (arrival.hiddenUntil === undefined || bases[row] === SOURCE) continue;
    const unpublished = Math.min(calendar.firstDayUnpublished(arrival.ledger), dayAt(new Date(arrival.at)));
    const earlier = periods[row] === periods[row - 1] ? releases[row - 1] : -Infinity;
    releases[row] = Math.max(releases[row], unpublished, earlier);
  }
  return { ...stored, releases };
}

function dueDay({ periods, releases, bases, frequency, lag }: History, row: number): Day {
  return bases[row] === SOURCE ? releases[row] : periodEnd(periods[row], frequency) + lag;
}

function withOwnDates(stored: History, calendar: DecisionCalendar): History {
  const { periods, bases } = stored;
  const releases = stored.releases.slice();
  const arrivals: History['arrivals'] = [];
  const dated = new Map<Arrival, Arrival>();
  for (const [row, arrival] of listArrivals(stored)) {
    const { at, hiddenUntil, ledger } = arrival;
    if (!dated.has(arrival)) dated.set(arrival, { ...arrival, inTimeFor: calendar.inTimeFor(at) });
    arrivals[row] = dated.get(arrival);

    const due = dueDay(stored, row);
    releases[row] = Math.max(
      bases[row] === SOURCE ? due : estimateRelease(periods[row], due, calendar.firstDayAfter(at)),
      hiddenUntil === undefined ? -Infinity : calendar.firstDayAfter(hiddenUntil),
      hiddenUntil === undefined ? -Infinity : calendar.firstDayUnpublished(ledger),
      periods[row] === periods[row - 1] ? releases[row - 1] : -Infinity,
    );
    for (let next = row + 1; periods[next] === periods[row] && !stored.arrivals?.[next]; next++)
      releases[next] = Math.max(releases[next], releases[row]);
  }
  return { ...stored, releases, arrivals };
}

/** The decision date that each correcting row corrects. */
function findCorrections(history: History, calendar: DecisionCalendar): Map<number, Day> {
  const { periods, releases } = history;
  /** The day from which each rebase that waits for the next decision is known, by the ledger's position before it. */
  const rebases = new Map<number, Day>();
  for (const [row, arrival] of listArrivals(history)) {
    if (arrival.isRebase && arrival.isNews) rebases.set(arrival.ledger, releases[row]);
  }

  const moves = new Map<number, Day>();
  for (const [row, arrival] of listArrivals(history)) {
    if (arrival.hiddenUntil === undefined || arrival.isNews) continue;
    const date = calendar.standingDate(releases[row]);
    let first = row;
    while (periods[first - 1] === periods[row]) first--;
    // A decision may be corrected by a value that it read, or by one that was due and came late.
    const belongs = first === row ? dueDay(history, row) <= date : (moves.get(first) ?? releases[first]) <= date;
    // What follows a rebase is in the new base year, and would make a false step beside the values that the decision saw.
    const followsRebase = [...rebases].some(([ledger, day]) => ledger <= arrival.ledger && day > date);
    if (belongs && !followsRebase) moves.set(row, date);
  }
  return moves;
}

/** A period that was revised is always tidied, so that its early rows, and their cache keys, are the same whatever moves. */
function withCorrections(history: History, moves: Map<number, Day>): History {
  const { periods } = history;
  const touched = new Set<Day>();
  for (const [row] of listArrivals(history)) {
    if (moves.has(row) || periods[row] === periods[row - 1]) touched.add(periods[row]);
  }
  if (touched.size === 0) return history;

  const rows = new RowWriter(periods.length + moves.size);
  for (let first = 0, end = 1; first < periods.length; first = end++) {
    while (periods[end] === periods[first]) end++;
    if (touched.has(periods[first]))
      for (const [release, row] of correctedVersions(history, first, end, moves)) rows.copy(history, row, release);
    else for (let row = first; row < end; row++) rows.copy(history, row);
  }
  return { ...history, ...rows.finish() };
}

/** One period's rows, by release. A correction also keeps its own date if it overtakes a revision that waited. */
function correctedVersions(
  { releases, values }: History,
  first: number,
  end: number,
  moves: Map<number, Day>,
): [release: Day, row: number][] {
  const byRelease = new Map<Day, number>();
  for (let row = first; row < end; row++) byRelease.set(moves.get(row) ?? releases[row], row).set(releases[row], row);
  return [...byRelease]
    .sort(([a], [b]) => a - b)
    .filter(([, row], at, all) => at === 0 || !Object.is(values[row], values[all[at - 1][1]]));
}
