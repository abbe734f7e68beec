import { firstDayOf, formatDay, lastDayOf, periodIndex, type Day } from '@leadline/domain';
import { newestPeriods, type Histories } from '@leadline/series';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { unfit, type Unfit } from '../unfit';

/** Those of the ascending dates on which a series that the signal cannot do without was absent or stale. */
export function findBlockedDates(setup: ResolvedStrategy, histories: Histories, dates: Day[]): Map<Day, Unfit> {
  const reasons = new Map<Day, string[]>();
  const block = (date: Day, reason: string): unknown => reasons.set(date, [...(reasons.get(date) ?? []), reason]);
  const compiled = compileStrategy(setup);
  const required = new Set(compiled.requiredSeries);
  for (const name of compiled.signalSeries) {
    if (setup.strategy.optional.includes(name)) continue;
    const history = histories.get(name);
    const periods = history && newestPeriods(history, dates);
    dates.forEach((date, at) => {
      if (!history || !periods || Number.isNaN(periods[at])) {
        if (required.has(name)) block(date, `${name} had no release yet`);
        return;
      }
      const { frequency, lag, staleAfter } = history;
      const period = periodIndex(periods[at], frequency);
      if (date > lastDayOf(period, frequency) + lag + staleAfter)
        block(date, `${name} is stale: its last period is ${formatDay(firstDayOf(period, frequency))}`);
    });
  }
  return new Map([...reasons].map(([date, all]) => [date, unfit(all.join('; '), 'waiting')]));
}
