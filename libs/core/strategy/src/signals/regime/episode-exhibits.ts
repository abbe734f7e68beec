import {
  firstDayOf,
  formatDay,
  parseDay,
  periodStart,
  type Day,
  type DecisionOf,
  type Exhibit,
} from '@leadline/domain';
import { changeAroundEpisodes, episodeTable, type Reference } from '@leadline/evaluation';
import type { Column } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';

const formatOptionalDay = (day: Day | undefined): string | null => (day === undefined ? null : formatDay(day));

function toReference({ periods, values, frequency }: Column): Reference {
  return { frequency, values, periods: periods.map((period) => firstDayOf(period, frequency)) };
}

/** How the calls met the reference's episodes, and how the watched series moved around both. */
export function episodeExhibits(
  data: PointInTimeData,
  column: Column,
  decisions: DecisionOf<'regime'>[],
  state: string,
): Record<string, Exhibit> {
  const reference = toReference(column);
  const { episodes, falseAlarms } = episodeTable(
    reference,
    decisions.map((decision) => ({ asOf: parseDay(decision.asOf), inEpisode: decision.state === state })),
  );
  const exhibits: Record<string, Exhibit> = {
    episodes: episodes.map((episode) => ({
      peak: formatOptionalDay(episode.peak),
      trough: formatOptionalDay(episode.trough),
      status: episode.status,
      peakCalledOn: formatOptionalDay(episode.peakCalledOn),
      peakDelay: episode.peakDelay ?? null,
      troughCalledOn: formatOptionalDay(episode.troughCalledOn),
      troughDelay: episode.troughDelay ?? null,
    })),
    falseAlarms: falseAlarms.map(({ calledOn, endedOn }) => ({
      calledOn: formatOptionalDay(calledOn),
      endedOn: formatOptionalDay(endedOn),
    })),
  };

  const { watch } = data.setup.strategy.evaluate;
  if (watch === undefined || data.hindsight.series(watch).periods.length === 0) return exhibits;
  const called = new Map(
    decisions.map((decision) => [
      periodStart(parseDay(decision.period), column.frequency),
      Number(decision.state === state),
    ]),
  );
  const spans = {
    called: { frequency: column.frequency, periods: [...called.keys()], values: [...called.values()] },
    reference,
  };
  exhibits.watch = Object.entries(spans).flatMap(([episodesAs, span]) =>
    Object.entries(changeAroundEpisodes(span, toReference(data.hindsight.series(watch)))).map(
      ([when, { mean, periods }]) => ({
        series: watch,
        episodes: episodesAs,
        when,
        meanChange: mean,
        periods,
      }),
    ),
  );
  return exhibits;
}
