import { parseDay, type Decision } from '@leadline/domain';
import { countUpTo, EMPTY_COLUMN, latestStableFrom, type Column, type Snapshot } from '@leadline/series';
import type { PointInTimeData } from '../point-in-time-data';
import { createSignalHandler } from '../signals/registry';

export type Wealth = Pick<Column, 'periods' | 'values' | 'known'>;

/**
 * The wealth, from 1, of following a strategy's decisions; nothing if it does not trade. Each day's return comes from
 * the prices as they stood when that day's closes were in, so a later revision never moves an earlier figure.
 */
export async function computeWealth(data: PointInTimeData, decisions: Decision[]): Promise<Wealth | undefined> {
  const { trade } = await createSignalHandler({ data });
  if (!trade) return undefined;
  const first = decisions.length > 0 ? parseDay(decisions[0].asOf) + 1 : Infinity;
  const dates = Array.from({ length: Math.max(0, data.knownBy - first + 1) }, (_, offset) => first + offset);
  const readReturns = (snapshot: Snapshot): Column[] => {
    const { days, returns, inputs } = trade(decisions, { snapshot, until: snapshot.date });
    const names = new Set(inputs[0].assets.map(({ name }) => name));
    const prices = [...names].map((name) => snapshot.column({ kind: 'name', name }));
    const dailyInputs = data.compiled.inputSeries.map((name) => snapshot.series(name)).filter(isDaily);
    const stableFrom = latestStableFrom([...prices, ...dailyInputs]);
    return [{ ...EMPTY_COLUMN, periods: days, values: returns, known: findKnownDays(days, prices), stableFrom }];
  };
  const rows = data.onEachVintage(dates, readReturns, ([{ periods, values, known }], served) =>
    [...periods.keys()]
      .filter((row) => known[row] >= served[0] && known[row] <= served[served.length - 1])
      .map((row) => ({ day: periods[row], change: values[row], known: known[row] })),
  );
  // History that was filled in afterwards cannot change a day that had been reported.
  let [lastDay, wealth] = [-Infinity, 1];
  const kept = rows.filter(({ day }) => day > lastDay && (lastDay = day) === day);
  return {
    periods: Int32Array.from(kept, ({ day }) => day),
    values: Float64Array.from(kept, ({ change }) => (wealth *= 1 + change)),
    known: Int32Array.from(kept, ({ known }) => known),
  };
}

/** A day is known once every price that has a close for it is in, and none is still due. */
function findKnownDays(days: Int32Array, prices: Column[]): Int32Array {
  const known = days.slice();
  for (const column of prices)
    days.forEach((day, row) => {
      const arrived = column.known[countUpTo(column.periods, day) - 1] ?? day;
      known[row] = Math.max(known[row], day + column.lag, arrived);
    });
  return known;
}

function isDaily({ frequency }: Column): boolean {
  return frequency === 'daily';
}
