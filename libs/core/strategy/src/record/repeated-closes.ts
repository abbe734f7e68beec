import { filterRows } from '@leadline/series';
import { PointInTimeData } from '../point-in-time-data';

/** Long enough that a price which stood still is never taken for one that has stopped. */
const NEVER_STALE_DAYS = 36_500;

function tradedSeries({ compiled, setup }: PointInTimeData): string[] {
  const target = compiled.signalTarget;
  const traded = target?.type === 'settlement' ? [target.price] : setup.assets;
  const prices = traded.flatMap(
    (name) => compiled.instruments.get(name)?.quotes.flatMap((quote) => quote ?? []) ?? name,
  );
  return compiled.seriesBehind(prices);
}

/** The same data without the traded closes that equal the close before. Gives nothing if there are none. */
export function withoutRepeatedCloses(data: PointInTimeData): PointInTimeData | undefined {
  const histories = new Map(data.histories);
  const changed = tradedSeries(data).filter((name) => {
    const history = histories.get(name);
    const { periods, values, frequency } = data.hindsight.series(name);
    const repeats = new Set(periods.filter((_, cell) => values[cell] === values[cell - 1]));
    // A price that never moves is cash under another name, and has nothing to catch up with.
    if (!history || frequency !== 'daily' || repeats.size === 0 || repeats.size === periods.length - 1) return false;
    const rows = filterRows(history, (row) => !repeats.has(history.periods[row]));
    histories.set(name, { ...history, ...rows, staleAfter: NEVER_STALE_DAYS });
    return true;
  });
  return changed.length === 0 ? undefined : new PointInTimeData(data.setup, histories, data.knownBy);
}
