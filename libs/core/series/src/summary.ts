import { formatDay, periodEnd, type Day, type SeriesInfo, type SeriesView } from '@leadline/domain';
import { forEachInForce } from './as-of';
import { ESTIMATED, lastRelease, SOURCE, type History, type Rows } from './history';

export interface HistorySummary {
  periods: number;
  first: Day;
  last: Day;
  lastRelease: Day;
  revisions: number;
  trueVintages: boolean;
}

export function summarise(rows: Rows): HistorySummary {
  const summary = { periods: 0, first: Infinity, last: -Infinity };
  forEachInForce(rows, Infinity, (row) => {
    summary.periods++;
    summary.first = Math.min(summary.first, rows.periods[row]);
    summary.last = rows.periods[row];
  });
  const revises = (row: number): boolean =>
    rows.periods[row] === rows.periods[row - 1] && rows.values[row] !== rows.values[row - 1];
  return {
    ...summary,
    lastRelease: lastRelease(rows),
    revisions: rows.periods.reduce((count, _, row) => count + Number(revises(row)), 0),
    trueVintages: rows.bases.includes(SOURCE),
  };
}

/** The last day on which a value for the period may be acted on. */
export function freshUntil({ frequency, lag, staleAfter }: SeriesInfo, period: Day): Day {
  return periodEnd(period, frequency) + lag + staleAfter;
}

export function seriesInfo({ name, feed, frequency, lag, staleAfter, simulated }: SeriesInfo): SeriesInfo {
  return { name, feed, frequency, lag, staleAfter, simulated };
}

export function viewSeries(history: History, day: Day): SeriesView {
  const observations: SeriesView['observations'] = [];
  forEachInForce(history, day, (row) => {
    observations.push({
      period: formatDay(history.periods[row]),
      value: history.values[row],
      releasedOn: formatDay(history.releases[row]),
      estimated: history.bases[row] === ESTIMATED,
    });
  });
  return { ...seriesInfo(history), asOf: formatDay(day), observations };
}
