import {
  didYouMean,
  firstDayOf,
  formatDay,
  periodStart,
  Refusal,
  type Day,
  type Decision,
  type WhatIf,
} from '@leadline/domain';
import { asOf, ESTIMATED, filterRows, mergeRows, RowWriter, type Histories, type History } from '@leadline/series';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { findSource } from '../graph/staleness';
import { redoDate } from '../graph/walk';
import { PointInTimeData } from '../point-in-time-data';
import type { Fits } from '../predictions';
import { findTopic } from '../record/topic';
import { decide, isSimulated, type WalkForward } from '../record/walk-forward';
import { nextPeriod } from '../timing/releases';
import { toRefusal } from '../unfit';
import { lastDateRead } from '../upstream/cutoffs';

interface NextRelease {
  history: History;
  period: Day;
  last: number;
  value: number | null;
}

function listNextReleases({ setup, histories }: WalkForward, date: Day, set: Map<string, number>): NextRelease[] {
  const releases = compileStrategy(setup).signalSeries.flatMap((name) => {
    const history = histories.get(name);
    const column = history && asOf(history, date);
    const last = column?.values.at(-1);
    if (!history || !column || last === undefined) return [];
    return { history, period: firstDayOf(nextPeriod(column), history.frequency), last, value: set.get(name) ?? null };
  });
  const names = releases.map(({ history }) => history.name);
  const stranger = [...set.keys()].find((name) => !names.includes(name));
  if (stranger === undefined) return releases;
  const hint = didYouMean(stranger, names) || ` It reads ${names.slice(0, 20).join(', ')}.`;
  throw new Refusal(`its decision on ${formatDay(date)} reads no series ${stranger}.${hint}`);
}

/** Another strategy whose next decision would be due by the day is taken to repeat its last. */
function repeatDecision(setup: ResolvedStrategy, { history, period, last }: NextRelease, day: Day): NextRelease[] {
  const source = findSource(setup, history.name);
  const due = source
    ? periodStart(lastDateRead(source.decide, setup.strategy.decide, day), history.frequency)
    : -Infinity;
  return due >= period ? [{ history, period: due, last, value: last }] : [];
}

/** What was known by `date`, with the supposed values released on `releasedOn`. */
function suppose({ setup, histories }: WalkForward, date: Day, releases: NextRelease[], releasedOn: Day): Histories {
  const supposed = releases.flatMap((each) => (each.value === null ? repeatDecision(setup, each, releasedOn) : each));
  const known = new Map<string, History>();
  for (const [name, history] of histories) {
    const rows = filterRows(history, (row) => history.releases[row] <= date);
    const added = new RowWriter(1);
    const own = supposed.find((release) => release.history === history);
    if (own) added.add(own.period, releasedOn, own.value ?? NaN, ESTIMATED);
    known.set(name, { ...history, ...mergeRows(rows, added.finish()) });
  }
  return known;
}

async function decideOn(walk: WalkForward, date: Day, fits: Fits, context: string): Promise<Decision> {
  const { decisions, missed } = await decide(redoDate(walk, date, fits), -Infinity);
  const decision = decisions.at(-1);
  if (decision?.asOf === formatDay(date)) return decision;
  throw toRefusal(missed[missed.length - 1][1], `no decision for ${formatDay(date)}${context}`);
}

/**
 * Decides on any day, and again as if each series in `set` had made its next release with that value. The walk must
 * end with the last scheduled date up to that day, and `fits` are its last models, which are not fitted again.
 */
export async function whatIf(walk: WalkForward, fits: Fits, date: Day, set: Record<string, number>): Promise<WhatIf> {
  const { setup, histories } = walk;
  const before = await decideOn(walk, date, fits, '');
  const releases = listNextReleases(walk, date, new Map(Object.entries(set)));
  const supposed = releases.filter(({ value }) => value !== null);

  let after = before;
  if (supposed.length > 0) {
    // No value is known before its period begins, so tomorrow's close makes it tomorrow's decision.
    const day = Math.max(date, ...supposed.map(({ period }) => period));
    // A portfolio that was solved for the day may rest on a price that is now supposed.
    const portfolios = new Map([...(walk.portfolios ?? [])].filter(([solvedFor]) => solvedFor !== day));
    const changed = { ...walk, histories: suppose(walk, date, releases, day), portfolios };
    after = await decideOn(changed, day, fits, ' with those values');
  }
  return {
    strategy: setup.strategy.name,
    simulated: isSimulated(walk),
    topic: findTopic(new PointInTimeData(setup, histories, date)),
    before,
    after,
    releases: releases.map(({ history: { name, frequency }, period, last, value }) => ({
      series: name,
      frequency,
      period: formatDay(period),
      last,
      value,
    })),
  };
}
