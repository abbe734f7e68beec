import { parseDay, periodIndex, Refusal, type DecisionOf } from '@leadline/domain';
import { cellOf } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import { baseRate, scoreProbabilities } from '../../record/probability-scores';
import { daysOf, firstOfEachPeriod } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { episodeExhibits } from './episode-exhibits';

export function scoreRegimes(
  rule: SignalSettings<'regime'>,
  data: PointInTimeData,
  decisions: DecisionOf<'regime'>[],
): Scoring | undefined {
  const name = data.setup.strategy.evaluate.reference;
  if (name === undefined) return undefined;
  const reference = data.hindsight.series(name);
  if (reference.values.some((value) => value !== 0 && value !== 1))
    throw new Refusal(`the reference ${name} must be 0 or 1 in every period`);

  const scored = firstOfEachPeriod(decisions);
  const dates = daysOf(scored);
  const cells = scored.map(({ period }) => cellOf(reference, periodIndex(parseDay(period), reference.frequency)));
  const naive = {
    'base rate': data.onEach(
      dates,
      (snapshot) => [snapshot.series(name)],
      ([known]) => baseRate(known),
    ),
    ...Object.fromEntries(data.declaredBaselines(dates)),
  };
  const scoring = scoreProbabilities(
    scored.map(({ probabilities }) => probabilities[rule.state]),
    cells.map((cell) => reference.values[cell] ?? NaN),
    naive,
    Math.round(cells.length / new Set(cells).size),
  );
  return (
    scoring && {
      ...scoring,
      exhibits: () => ({ ...scoring.exhibits(), ...episodeExhibits(data, reference, decisions, rule.state) }),
    }
  );
}
