import { parseDay, periodIndex, type DecisionOf } from '@leadline/domain';
import { cellOf, countUpTo, type Column, type Snapshot } from '@leadline/series';
import type { Evidence } from './evidence';
import { baseRate, scoreProbabilities } from './probability-scores';
import { datesOf, daysOf, type Rule, type Scoring } from './rule';

export function forecastRule(evidence: Evidence): Rule<DecisionOf<'forecast'>> {
  return {
    decide: (predictions) =>
      predictions.map((prediction) => ({
        ...datesOf(prediction),
        type: 'forecast',
        probability: prediction.values[0],
      })),
    score: (decisions) => scoreForecasts(evidence, decisions),
  };
}

/** Against each period's first release, since that is the one that markets react to. */
export function scoreForecasts(
  evidence: Evidence,
  decisions: Omit<DecisionOf<'forecast'>, 'type'>[],
): Scoring | undefined {
  const target = evidence.setup.strategy.network?.target;
  if (target?.type !== 'next') return undefined;
  const read = (snapshot: Snapshot): Column[] => [snapshot.column({ kind: 'name', name: target.of })];
  const [latest] = read(evidence.hindsight);
  const cells = decisions.map(({ period }) => {
    const index = periodIndex(parseDay(period), latest.frequency);
    // A daily forecast is of the next observation, which a holiday may put off.
    return latest.frequency === 'daily' ? countUpTo(latest.periods, index - 1) : cellOf(latest, index);
  });
  const isKnown = (cell: number): boolean => cell >= 0 && cell < latest.periods.length;
  const releaseDays = [...new Set(cells.filter(isKnown).map((cell) => latest.known[cell]))].sort((a, b) => a - b);
  const firstReleases = new Map(evidence.onEach(releaseDays, read, ([column], day) => [day, column] as const));
  const outcomes = cells.map((cell) => {
    const column = isKnown(cell) ? firstReleases.get(latest.known[cell]) : undefined;
    return column?.values[cellOf(column, latest.periods[cell])] ?? NaN;
  });

  const dates = daysOf(decisions);
  const past = evidence.onEach(dates, read, ([column]) => ({
    rate: baseRate(column),
    last: column.values.at(-1) ?? NaN,
  }));
  const naive = {
    'base rate': past.map(({ rate }) => rate),
    'always yes': past.map(() => 1),
    'same as last': past.map(({ last }) => last),
    ...Object.fromEntries(evidence.declaredBaselines(dates)),
  };
  const scoring = scoreProbabilities(
    decisions.map(({ probability }) => probability),
    outcomes,
    naive,
    Math.round(cells.length / new Set(cells).size),
  );
  const forecasts = decisions.map(({ asOf, period, probability }, at) => ({
    asOf,
    period,
    probability,
    outcome: outcomes[at],
  }));
  return scoring && { ...scoring, exhibits: () => ({ ...scoring.exhibits(), forecasts }) };
}
