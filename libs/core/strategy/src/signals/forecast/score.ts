import { parseDay, periodIndex, type Day, type DecisionOf } from '@leadline/domain';
import { cellOf, countUpTo, type Column, type Snapshot } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import { baseRate, scoreProbabilities } from '../../record/probability-scores';
import { daysOf } from '../decisions';
import type { Scoring } from '../kind';

/** Against each period's first release, since that is the one that markets react to. */
function yardsticksOf(
  data: PointInTimeData,
  feature: string,
  dates: Day[],
  periods: string[],
): { outcomes: number[]; naive: Record<string, number[]>; overlap: number } {
  const read = (snapshot: Snapshot): Column[] => [snapshot.column({ kind: 'name', name: feature })];
  const [latest] = read(data.hindsight);
  const cells = periods.map((period) => {
    const index = periodIndex(parseDay(period), latest.frequency);
    // A daily forecast is of the next observation, which a holiday may put off.
    return latest.frequency === 'daily' ? countUpTo(latest.periods, index - 1) : cellOf(latest, index);
  });
  const releasedOn = new Map<Day, number[]>();
  for (const cell of [...new Set(cells)].filter((each) => each >= 0 && each < latest.periods.length))
    releasedOn.set(latest.known[cell], [...(releasedOn.get(latest.known[cell]) ?? []), cell]);
  const firstReleases = new Map(
    data
      .onEach(
        [...releasedOn.keys()].sort((a, b) => a - b),
        read,
        ([column], day) =>
          (releasedOn.get(day) ?? []).map(
            (cell) => [cell, column.values[cellOf(column, latest.periods[cell])]] as const,
          ),
      )
      .flat(),
  );

  const past = data.onEach(dates, read, ([column]) => ({
    rate: baseRate(column),
    last: column.values.at(-1) ?? NaN,
  }));
  const naive = {
    'base rate': past.map(({ rate }) => rate),
    'always yes': past.map(() => 1),
    'same as last': past.map(({ last }) => last),
    ...Object.fromEntries(data.declaredBaselines(dates)),
  };
  const outcomes = cells.map((cell) => firstReleases.get(cell) ?? NaN);
  return { outcomes, naive, overlap: Math.round(cells.length / new Set(cells).size) };
}

export function scoreForecasts(
  data: PointInTimeData,
  decisions: Omit<DecisionOf<'forecast'>, 'type'>[],
): Scoring | undefined {
  const target = data.setup.strategy.network?.target;
  if (target?.type !== 'next') return undefined;
  const [dates, periods] = [daysOf(decisions), decisions.map(({ period }) => period)];
  const { outcomes, naive, overlap } = data.once(['forecast', dates, periods], () =>
    yardsticksOf(data, target.of, dates, periods),
  );
  const scoring = scoreProbabilities(
    decisions.map(({ probability }) => probability),
    outcomes,
    naive,
    overlap,
  );
  const forecasts = decisions.map(({ asOf, period, probability }, at) => ({
    asOf,
    period,
    probability,
    outcome: outcomes[at],
  }));
  return scoring && { ...scoring, exhibits: () => ({ ...scoring.exhibits(), forecasts }) };
}
