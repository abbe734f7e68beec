import type { Day } from '@leadline/domain';
import {
  allocateRows,
  filterRows,
  isSame,
  mergeRows,
  sideBySide,
  valuesInForce,
  type History,
  type Rows,
} from '@leadline/series';

/** What one series brought between two decisions, and the histories that it would have had with less of that. */
export interface News {
  series: string;
  newPeriods: number;
  revisedPeriods: number;
  unrevised: History;
  /** With its revisions, but none of its new periods. */
  revised: History;
  whole: History;
}

export function splitNews(earlier: Rows | undefined, from: Day, later: History, to: Day): News {
  const releasedBy = (rows: Rows, day: Day): Rows => filterRows(rows, (row) => rows.releases[row] <= day);
  const [then, now] = [releasedBy(earlier ?? allocateRows(0), from), releasedBy(later, to)];
  const known = valuesInForce(then);
  const end = known.periods.at(-1) ?? -Infinity;
  const fresh = filterRows(now, (row) => now.periods[row] > end);
  // What was fresh then stays so, or withholding a release would look like losing the series.
  const toHistory = (rows: Rows): History => ({ ...later, ...rows, staleAfter: later.staleAfter + to - from });
  const withoutNews = (rows: Rows): History => {
    const last = valuesInForce(rows).values.at(-1);
    // A day with no news is one on which the price stood still. A slower series just has not come out.
    if (later.frequency !== 'daily' || last === undefined) return toHistory(rows);
    return toHistory(mergeRows(rows, { ...fresh, values: fresh.values.map(() => last) }));
  };
  const revised = filterRows(now, (row) => now.periods[row] <= end);
  const { before, after } = sideBySide(known, valuesInForce(revised));
  return {
    series: later.name,
    newPeriods: valuesInForce(fresh).periods.length,
    revisedPeriods: before.filter((value, cell) => !isSame(value, after[cell])).length,
    unrevised: withoutNews(then),
    revised: withoutNews(revised),
    whole: toHistory(now),
  };
}
