import { parseDay, periodIndex, Refusal, type DecisionOf } from '@leadline/domain';
import { findCell } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import { singleInputLogits } from '../../record/input-logits';
import { naiveProbabilities, scoreProbabilities } from '../../record/probability-scores';
import {
  cameBeforePublication,
  decisionDays,
  firstOfEachPeriod,
  joinBaselines,
  type ScoredDecision,
} from '../decisions';
import { scoreForecasts } from '../forecast/score';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { episodeExhibits } from './episode-exhibits';

export function scoreRegimes(
  rule: SignalSettings<'regime'>,
  data: PointInTimeData,
  decisions: ScoredDecision<DecisionOf<'regime'>>[],
): Scoring | undefined {
  const name = data.setup.strategy.evaluate.reference;
  if (name === undefined)
    return scoreForecasts(
      data,
      decisions.map((decision) => ({ ...decision, probability: decision.probabilities[rule.state] })),
    );
  const reference = data.hindsight.series(name);
  if (reference.values.some((value) => value !== 0 && value !== 1))
    throw new Refusal(`the reference ${name} must be 0 or 1 in every period`);

  // The live record may hold signals of an earlier definition, whose states had other names.
  const scored = firstOfEachPeriod(decisions.filter(({ probabilities }) => Object.hasOwn(probabilities, rule.state)));
  const dates = decisionDays(scored);
  const cells = scored.map(({ period }) => findCell(reference, periodIndex(parseDay(period), reference.frequency)));
  // A prompt reference may be out for the very period that a decision is about, so its last value is no fair baseline.
  const { 'same as last': _, ...naive } = data.once(['reference baselines', dates, cells], () =>
    joinBaselines(
      {
        ...naiveProbabilities(data, name, dates),
        ...(reference.lag > 0 && singleInputLogits(data, name, scored)),
      },
      Object.fromEntries(data.declaredBaselines(dates)),
    ),
  );
  const scoring = scoreProbabilities(
    dates,
    scored.map(({ probabilities }) => probabilities[rule.state]),
    cells.map((cell, at) =>
      cell < 0 || cameBeforePublication(scored[at], reference.known[cell]) ? NaN : reference.values[cell],
    ),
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
