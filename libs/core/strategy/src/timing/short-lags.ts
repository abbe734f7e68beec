import { dayAt, periodEnd } from '@leadline/domain';
import { ESTIMATED, listArrivals, type History } from '@leadline/series';

/** One late delivery is an accident. This many in a row are the series' habit. */
const DELIVERIES = 3;

/** A warning if each of the series' last deliveries was still missing well after its lag said that it was due. */
export function checkLag(history: History): string | undefined {
  const { name, feed, frequency, lag, periods, bases } = history;
  /** By delivery, for how many days after its end a fetch showed its newest period to be missing. */
  const waits = new Map<number, number>();
  for (const [row, arrival] of listArrivals(history)) {
    if (arrival.hiddenUntil === undefined || bases[row] !== ESTIMATED) continue;
    waits.set(arrival.ledger, dayAt(new Date(arrival.hiddenUntil)) - periodEnd(periods[row], frequency));
  }
  const recent = [...waits.values()].slice(-DELIVERIES);
  if (recent.length < DELIVERIES || Math.min(...recent) <= lag) return undefined;
  return (
    `the last ${DELIVERIES} deliveries of ${name} came later than its lag of ${lag}d, so its older history is dated too early. ` +
    `Set its lag to at least ${Math.max(...recent) + 1}d in feeds/${feed}.yaml`
  );
}
