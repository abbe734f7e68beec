import { DEFAULT_LAG, parseDay, Refusal, type DecisionOf } from '@leadline/domain';
import type { PointInTimeData } from '../../point-in-time-data';
import { singleInputLogits } from '../../record/input-logits';
import { naiveProbabilities, scoreProbabilities } from '../../record/probability-scores';
import { observeTarget } from '../../targets/observe';
import {
  cameBeforePublication,
  decisionDays,
  joinBaselines,
  withoutCorrections,
  type ScoredDecision,
} from '../decisions';
import type { Scoring } from '../kind';

type Forecast = Omit<ScoredDecision<DecisionOf<'forecast'>>, 'type'>;

/** Scores probabilities against the first release of the signal's target, since that is the one that markets react to. */
export function scoreForecasts(data: PointInTimeData, published: Forecast[]): Scoring | undefined {
  const target = data.compiled.signalTarget;
  if (!target || !('of' in target)) return undefined;
  const decisions = withoutCorrections(published);
  const dates = decisionDays(decisions);
  const asked = decisions.map(({ period }, at) => ({ date: dates[at], period: parseDay(period) }));
  const { observed, baselines } = data.once(['forecast', asked], () => {
    const { lag, frequency } = data.hindsight.column({ kind: 'name', name: target.of });
    return {
      observed: observeTarget(data, target, asked, data.knownBy),
      baselines: joinBaselines(
        {
          ...naiveProbabilities(data, target.of, dates),
          ...(lag > DEFAULT_LAG[frequency] && singleInputLogits(data, target.of, decisions)),
        },
        Object.fromEntries(data.declaredBaselines(dates)),
      ),
    };
  });
  const outcomes = observed.outcomes.map((outcome, at) =>
    cameBeforePublication(decisions[at], observed.released[at]) ? NaN : outcome,
  );
  if (outcomes.some((outcome) => outcome !== 0 && outcome !== 1 && !Number.isNaN(outcome)))
    throw new Refusal(
      `the target ${target.of} must be 0 or 1 to score a probability. Write it as a comparison, such as growth <= 0`,
    );

  const scoring = scoreProbabilities(
    dates,
    decisions.map(({ probability }) => probability),
    outcomes,
    baselines,
    observed.overlap,
  );
  const forecasts = decisions.map(({ asOf, period, probability }, at) => ({
    asOf,
    period,
    probability,
    outcome: outcomes[at],
  }));
  return scoring && { ...scoring, exhibits: () => ({ ...scoring.exhibits(), forecasts }) };
}
