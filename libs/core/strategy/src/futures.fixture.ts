import type { Random } from '@leadline/domain';
import { filterRows, mergeRows, RowWriter, SOURCE, type History } from '@leadline/series';

/** Adds a later release of some periods, from a day on. */
export function revised(history: History, random: Random, from: number, share: number): History {
  const rows = new RowWriter(history.periods.length);
  history.periods.forEach((period, row) => {
    if (period === history.periods[row + 1] || random.uniform() > share) return;
    const value =
      history.name === 'REC' ? 1 - history.values[row] : history.values[row] * (0.8 + 0.4 * random.uniform());
    rows.add(
      period,
      Math.max(from, history.releases[row] + 1) + random.integer(60),
      random.uniform() < 0.05 ? NaN : value,
      SOURCE,
    );
  });
  return { ...history, ...mergeRows(history, rows.finish()) };
}

/** The same past, with everything released after the day changed, thinned, revised and joined by new series. */
export function withAnotherFuture(histories: History[], day: number, random: Random): History[] {
  const altered = histories.map((history) => {
    const isLater = (row: number) => history.releases[row] > day;
    const values = history.values.map((value, row) =>
      isLater(row) && history.name !== 'REC' ? value * (0.5 + random.uniform()) : value,
    );
    const thinned = filterRows({ ...history, values }, (row) => !isLater(row) || random.uniform() < 0.9);
    return revised({ ...history, ...thinned }, random, day + 1, random.integer(2) * 0.1);
  });
  const newcomer = (name: string, like: string) => {
    const history = altered.find((each) => each.name === like)!;
    const rows = filterRows(history, (row) => history.periods[row] !== history.periods[row - 1]);
    return { ...history, ...rows, name, releases: rows.releases.map((release) => Math.max(release, day + 1)) };
  };
  return [...altered, newcomer('EXTRA', 'A'), newcomer('NEWCOMER', 'STOCKS')];
}
