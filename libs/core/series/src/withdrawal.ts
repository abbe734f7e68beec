import { dayAt, type Day, type Frequency, type SeriesInfo, type SourceSeries } from '@leadline/domain';
import { countUpTo } from './column';
import { allocateRows, filterRows, mergeRows, SOURCE, knownValue, withLoad } from './history';
import type { History, Rows } from './history';
import { planLoad, planNewLag, type LoadOptions, type LoadPlan } from './load-plan';
import { findRepeats, withoutPlaces } from './mending';
import { valuesInForce } from './vintages';

/** Runs of stored days, each from its first to its last. */
type Spans = [Day, Day][];

/**
 * A load stores only what changed. This says what else its source held, so that the load can be made again
 * if an earlier one is withdrawn.
 */
export interface Delivered extends Pick<LoadOptions, 'restate' | 'late' | 'receipt'> {
  frequency: Frequency;
  simulated: boolean;
  /** Where the source has vintages, these are the periods of its first one. */
  periods: Spans;
  releases?: Spans;
}

export interface StoredLoad extends Pick<LoadPlan, 'rows' | 'startsHistory' | 'change'> {
  day: Day;
  status: 'in force' | 'withdrawn' | 'restored';
  delivered: Delivered | null;
}

/** The runs of stored days that are also mentioned. Both lists are sorted. */
function findSpans(stored: Int32Array, mentioned: Int32Array): Spans {
  const spans: Spans = [];
  let [next, isOpen] = [0, false];
  for (let at = countUpTo(stored, mentioned[0] - 1); stored[at] <= mentioned[mentioned.length - 1]; at++) {
    const day = stored[at];
    while (mentioned[next] < day) next++;
    if (mentioned[next] === day && isOpen) spans[spans.length - 1][1] = day;
    else if (mentioned[next] === day) spans.push([day, day]);
    isOpen = mentioned[next] === day;
  }
  return spans;
}

function isWithin(spans: Spans, day: Day): boolean {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (spans[middle][1] < day) low = middle + 1;
    else high = middle;
  }
  return low < spans.length && spans[low][0] <= day;
}

const datedRows = (rows: Rows): Rows => filterRows(rows, (row) => rows.bases[row] === SOURCE);
const distinct = (days: Int32Array): Int32Array => Int32Array.from(new Set(days)).sort();

/** What each of these deliveries held. `loaded` is the series' history once they are all in it. */
export function describeCoverage(deliveries: SourceSeries[], loaded: Rows): Pick<Delivered, 'periods' | 'releases'>[] {
  let inForce: Int32Array | undefined;
  return deliveries.map(({ periods, releases }) => {
    if (!releases) return { periods: findSpans((inForce ??= valuesInForce(loaded).periods), periods) };
    const dates = findSpans(distinct(datedRows(loaded).releases), distinct(releases));
    const first = dates.at(0)?.[0] ?? -Infinity;
    const inFirst = periods.filter((_, row) => releases[row] <= first);
    return { periods: findSpans(valuesInForce(loaded, first).periods, inFirst), releases: dates };
  });
}

function rebuildDelivery(name: string, loaded: Rows, { frequency, periods, releases }: Delivered): SourceSeries {
  const day = releases ? (releases.at(0)?.[0] ?? -Infinity) : Infinity;
  const inForce = valuesInForce(loaded, day);
  const mentioned = filterRows(inForce, (row) => isWithin(periods, inForce.periods[row]));
  if (!releases) return { name, frequency, periods: mentioned.periods, values: mentioned.values };
  const vintages = datedRows(loaded);
  const dated = filterRows(vintages, (row) => isWithin(releases, vintages.releases[row]));
  return { name, frequency, ...mergeRows({ ...mentioned, releases: mentioned.releases.fill(day) }, dated) };
}

function loadAgain(history: History, load: StoredLoad, loaded: Rows, undoneReleases: Rows[]): History {
  const { delivered, day } = load;
  if (load.change === 'new lag') return { ...history, ...withLoad(history, planNewLag(history, history.lag, day)) };
  if (!delivered) return history;
  let incoming = rebuildDelivery(history.name, loaded, delivered);
  // Without the release, the checks would have held its values each time that the source repeated them.
  for (const rows of delivered.late ? [] : undoneReleases)
    incoming = withoutPlaces(incoming, findRepeats(incoming, rows, history).places);
  if (incoming.periods.length === 0) return history;
  const { frequency, simulated, restate, late, receipt } = delivered;
  const stored = history.periods.length > 0 && history.simulated === simulated ? history : undefined;
  const today = receipt ? dayAt(new Date(receipt.at)) : day;
  const plan = planLoad(stored, incoming, { lag: history.lag, today, receipt, restate, late });
  return { ...history, frequency, simulated, ...withLoad(stored, plan) };
}

/** The series as it would be had its withdrawn loads never come. `loads` is all of them, oldest first. */
export function historyWithoutWithdrawn(info: SeriesInfo, loads: StoredLoad[]): History {
  let loaded = allocateRows(0);
  let history: History = { ...info, ...loaded };
  let hasDiverged = false;
  const undoneReleases: Rows[] = [];
  for (const load of loads) {
    loaded = withLoad(loaded, load);
    hasDiverged ||= load.status !== 'in force';
    const { frequency, simulated } = load.delivered ?? history;
    if (!hasDiverged) history = { ...info, frequency, simulated, ...loaded };
    else if (load.status !== 'withdrawn') history = loadAgain(history, load, loaded, undoneReleases);
    else if (load.delivered?.late) undoneReleases.push(load.rows);
  }
  return history;
}

/** How many values that the load brought are in the history all the same. */
export function countSurvivors(load: Rows, earlier: Rows, history: Rows): number {
  const { periods, values } = valuesInForce(load);
  const isIn = (rows: Rows, cell: number): boolean => knownValue(rows, periods[cell], Infinity) === values[cell];
  return periods.filter((_, cell) => isIn(history, cell) && !isIn(earlier, cell)).length;
}
