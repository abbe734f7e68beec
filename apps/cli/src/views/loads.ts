import type { FeedReport } from '@leadline/domain';
import { table } from '../output';

const MOST_LINES = 50;

export function abridged(names: string[], most = 10): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function loadTable(feeds: FeedReport[]): string[] {
  const rows = feeds.flatMap(({ feed, loads }) =>
    loads.map(({ series, rows: count, change, source, batch }) => [feed, series, count, change, source, batch]),
  );
  if (rows.length === 0) return [];
  const lines = [table(['feed', 'series', 'rows', 'change', 'source', 'batch'], rows.slice(0, MOST_LINES))];
  return rows.length > MOST_LINES ? [...lines, `and ${rows.length - MOST_LINES} more; --json lists them all`] : lines;
}
