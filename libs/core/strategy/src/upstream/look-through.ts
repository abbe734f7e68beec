import { formatDay, type Day, type Decision } from '@leadline/domain';
import type { Histories } from '@leadline/series';
import type { ResolvedStrategy } from '../compiled-strategy';
import { PointInTimeData } from '../point-in-time-data';
import { seriesName, upstreamSetup } from './resolve';

/**
 * A series that no expression can name, whose values are positions in a list of decisions. It is dated as the
 * strategy's other series are, and so says from which day a reader knew of each decision and each correction.
 */
export const DECISION_NUMBERS = '#decision';

/** The data and decisions of the strategies whose wealth is read, from which a book finds the positions behind it. */
export function lookThroughUpstream(
  setup: ResolvedStrategy,
  histories: Histories,
  knownBy: Day,
  listed: ReadonlyMap<string, Decision[]>,
): PointInTimeData['upstream'] {
  const upstream = new Map<string, { data: PointInTimeData; decisions: Decision[] }>();
  for (const [strategy, all] of listed) {
    const { releases = [], values = [] } = histories.get(seriesName({ strategy, output: DECISION_NUMBERS })) ?? {};
    // An audit's noise leaves numbers that are no position.
    const rows = [...releases.keys()].filter((row) => values[row] in all).sort((a, b) => releases[a] - releases[b]);
    const decisions = rows.map((row) => ({ ...all[values[row]], asOf: formatDay(releases[row]) }));
    upstream.set(strategy, {
      data: new PointInTimeData(upstreamSetup(setup, strategy), histories, knownBy, upstream),
      decisions,
    });
  }
  return upstream;
}
