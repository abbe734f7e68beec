import { formatDay, periodEnd, type Day } from '@leadline/domain';
import { newestPeriods, type Histories } from '@leadline/series';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import type { Strategy } from '../schema';
import { unfit, type Unfit } from '../unfit';
import { lastDateRead } from '../upstream/cutoffs';
import { WEALTH } from '../upstream/outputs';
import { seriesName } from '../upstream/resolve';

/** Those of the ascending dates on which a series that the signal cannot do without was absent or stale. */
export function findBlockedDates(setup: ResolvedStrategy, histories: Histories, dates: Day[]): Map<Day, Unfit> {
  const reasons = new Map<Day, string[]>();
  const block = (date: Day, reason: string): unknown => reasons.set(date, [...(reasons.get(date) ?? []), reason]);
  const compiled = compileStrategy(setup);
  const required = new Set(compiled.requiredSeries);
  for (const name of compiled.signalSeries) {
    if (setup.strategy.optional.includes(name)) continue;
    const history = histories.get(name);
    const source = findSource(setup, name);
    const periods = history && newestPeriods(history, dates);
    for (let at = 0; at < dates.length; at++) {
      const date = dates[at];
      if (!history || !periods || Number.isNaN(periods[at])) {
        if (required.has(name)) block(date, `${name} had no release yet`);
      } else if (
        source &&
        lastDateRead(source.decide, setup.strategy.decide, date) > periodEnd(periods[at], history.frequency)
      ) {
        block(
          date,
          `${source.name} has made no decision since ${formatDay(periodEnd(periods[at], history.frequency))}`,
        );
      } else if (date > periods[at] + history.lag + history.staleAfter) {
        // Counted from the period's first day, it may be stale. Its last day decides.
        if (date > periodEnd(periods[at], history.frequency) + history.lag + history.staleAfter)
          block(date, `${name} is stale: its last period is ${formatDay(periods[at])}`);
      }
    }
  }
  return new Map([...reasons].map(([date, all]) => [date, unfit(all.join('; '), 'waiting')]));
}

/** The strategy whose decisions the series holds. Unlike a feed's value, a decision stands only until the next is due. */
export function findSource({ reads = [], upstream = [] }: ResolvedStrategy, series: string): Strategy | undefined {
  const read = reads.find((each) => seriesName(each) === series && each.output !== WEALTH);
  return upstream.find(({ strategy }) => strategy.name === read?.strategy)?.strategy;
}
