import { formatDay, inScope, parseDay, type Day, type SeriesSummary } from '@leadline/domain';
import { clockNow, clockToday } from '@leadline/runtime';
import { ESTIMATED, RowWriter, type History } from '@leadline/series';
import { datesBetween, expectedReleases, listFeedSeries, resolveStrategy, type Strategy } from '@leadline/strategy';
import type { Context } from '../context';
import type { Calendar } from '../contract';
import { visibleSeries } from '../lookups';
import { nextDecisionDate } from '../strategy-state';

/** Stands in for a history with its newest period alone, so that a store of thousands of series need not be read. */
function newestPeriodOnly(series: SeriesSummary): History {
  const rows = new RowWriter(1);
  rows.add(parseDay(series.last), parseDay(series.lastRelease), 0, ESTIMATED);
  return { ...series, ...rows.finish() };
}

async function listReleases(
  context: Context,
  strategies: Strategy[],
  today: Day,
  until: Day,
): Promise<Calendar['releases']> {
  const series = await visibleSeries(context);
  const catalogue = { series, strategies: await context.workspace.strategies() };
  const inputs = strategies.map(
    (strategy) => new Set(listFeedSeries(resolveStrategy(strategy, catalogue), 'inputSeries')),
  );
  const readers = (name: string): string[] =>
    strategies.filter((_, at) => inputs[at].has(name)).map((each) => each.name);
  // A daily input's past shows its holidays. Under a clock, a history may run on past today.
  const needsHistory = ({ name, frequency, lastRelease }: SeriesSummary): boolean =>
    (frequency === 'daily' && readers(name).length > 0) || parseDay(lastRelease) > today;
  const store = context.store.series;
  const histories = await store.histories(series.filter(needsHistory), await store.ledgerPosition());
  const releases = series.flatMap((each) =>
    expectedReleases(histories.get(each.name) ?? newestPeriodOnly(each), today, until).map(
      ({ period, due, overdue }) => ({
        series: each.name,
        period: formatDay(period),
        due: formatDay(due),
        overdue,
        feed: each.feed,
        frequency: each.frequency,
        strategies: readers(each.name),
      }),
    ),
  );
  return releases.sort((a, b) => a.due.localeCompare(b.due));
}

export async function readCalendar(context: Context, days: number): Promise<Calendar> {
  const { store, workspace, settings, caller } = context;
  const today = clockToday(settings);
  const until = today + days;
  const strategies = (await workspace.strategies()).flatMap(({ name, definition }) =>
    definition && inScope(caller.scope, name) ? [definition] : [],
  );
  const paused = new Set((await store.signals.pauses()).map(({ strategy }) => strategy));
  const decisions = strategies.flatMap((strategy) => {
    const { every, cutoff = null, timeZone } = strategy.decide;
    return datesBetween(every, nextDecisionDate(strategy, clockNow(settings)), until).map((date) => ({
      strategy: strategy.name,
      date: formatDay(date),
      cutoff,
      timeZone,
      paused: paused.has(strategy.name),
    }));
  });
  return {
    today: formatDay(today),
    until: formatDay(until),
    releases: await listReleases(context, strategies, today, until),
    decisions: decisions.sort((a, b) => a.date.localeCompare(b.date)),
  };
}
