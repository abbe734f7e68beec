import { describeDecision, formatDay, summariseSignal, type Day, type Decision, type Signal } from '@leadline/domain';
import { dateOnOrAfter } from '../schedule';
import { isUnfit, type Unfit } from '../unfit';
import { checkPointInTime } from './provenance';
import { findTopic } from './topic';
import { reachVerdict } from './verdict';
import { countVariants, decide, findLastRow, isSimulated, type WalkForward } from './walk-forward';

/** A decision with all that a signal says about it, short of being published. */
export interface UnpublishedSignal extends Pick<
  Signal,
  'validUntil' | 'summary' | 'topic' | 'edge' | 'edgeReason' | 'record' | 'simulated' | 'revisedSeries'
> {
  decision: Decision;
}

/** What a trader would act on. */
export function actionableCall(decision: Decision): unknown {
  switch (decision.type) {
    case 'regime':
      return decision.state;
    case 'forecast':
      return decision.probability > 0.5;
    case 'estimate':
      return describeDecision(decision).headline;
    case 'allocation':
      return decision.stance;
    case 'position':
      return `${decision.side} ${decision.contract}`;
    case 'ranking':
      return JSON.stringify(decision.ranks);
    case 'holdings':
      return JSON.stringify(
        decision.legs.flatMap(({ asset, contract, lots }) => (lots === 0 ? [] : [asset, contract, lots])),
      );
  }
}

/** The walk's last row, with its record on the outcomes that were known by then. */
export async function latestSignal(walk: WalkForward, date: Day): Promise<UnpublishedSignal | Unfit> {
  const { strategy } = walk.setup;
  const decided = await decide(walk, date);
  const { data, decisions } = decided;
  const decision = findLastRow(decided, date);
  if (isUnfit(decision)) return decision;

  const { isPointInTime, revisedSeries } = checkPointInTime(data, decisions, walk.terms?.revised);
  const { card } = await reachVerdict(decided, decisions, { variants: countVariants(walk), isPointInTime });
  const { edge, edgeReason, edgeTest: record } = card;
  const facts = {
    validUntil: formatDay(dateOnOrAfter(strategy.decide.every, date + 1)),
    topic: findTopic(data),
    edge,
    edgeReason,
    record,
    simulated: isSimulated(walk),
    revisedSeries,
  };
  return {
    decision,
    ...facts,
    summary: summariseSignal(decision, facts),
  };
}
