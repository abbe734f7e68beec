import type { Calendar } from '@leadline/client';
import { table } from '../output';
import { abridged } from './loads';

const MOST_NAMES = 3;

function groupBy<Item>(items: Item[], key: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const group = groups.get(key(item)) ?? [];
    groups.set(key(item), group);
    group.push(item);
  }
  return [...groups.values()];
}

/** Series that come together, such as a feed's daily prices, share a line. */
function describeReleases({ releases, today }: Calendar): string {
  if (releases.length === 0) return 'No release is due.';
  const groups = groupBy(releases, ({ series, ...rest }) => JSON.stringify(rest));
  const rows = groups.map((group) => {
    const [{ due, overdue, period, strategies }] = group;
    const names = group.map(({ series }) => series);
    const status = overdue ? 'OVERDUE' : due <= today ? 'due' : '';
    return [due, status, abridged(names, MOST_NAMES), period, strategies.join(', ')];
  });
  return `Releases\n${table(['due', '', 'series', 'period from', 'read by'], rows)}`;
}

function describeDecisions({ decisions }: Calendar): string {
  if (decisions.length === 0) return 'No decision is due.';
  const rows = groupBy(decisions, ({ strategy }) => strategy).map(([next, ...later]) => [
    next.date,
    `${next.cutoff ?? 'end of day'} ${next.timeZone}`,
    next.paused ? `${next.strategy} (paused)` : next.strategy,
    later.length > MOST_NAMES ? `${later.length} more` : later.map(({ date }) => date).join(', '),
  ]);
  return `Decisions\n${table(['next', 'at', 'strategy', 'then'], rows)}`;
}

export function describeCalendar(calendar: Calendar): string {
  const { today, until } = calendar;
  return [`From ${today} to ${until}`, describeReleases(calendar), describeDecisions(calendar)].join('\n\n');
}
