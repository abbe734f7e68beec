import { toDecision, describeDecision, differencesBetween, type Decision, type Signal } from '@leadline/domain';
import type { Published } from '@leadline/store';
import { actionableCall, hashJson } from '@leadline/strategy';

/** A decision, and all that its signal would say apart from how it relates to earlier ones. */
export type Candidate = { decision: Decision } & Omit<Signal, keyof Decision | 'id' | 'changed' | 'corrects'>;

/** What one live run has to say about its date. */
export interface Candidates {
  /** The decision on what was known at the cutoff, which is the date's row in every backtest. */
  ownRow: Candidate;
  /** The decision on the corrected and late values that have come since. Absent once the date no longer stands. */
  latest?: Candidate;
  /** The newest signal that the run knew of, by sequence. */
  lastSignal: number;
}

/** The signals that a run adds to those of its date, in order. The last of them is the one that subscribers hear of. */
export function composeSignals({ ownRow, latest, lastSignal }: Candidates, published: Published): Signal[] {
  const { sameDate, previous, isOvertaken } = published;
  const standing = sameDate.at(-1)?.signal;
  const { lineage } = ownRow;
  const hasOlderData = standing && standing.lineage.ledger > lineage.ledger;
  if (isOvertaken || (hasOlderData && standing.lineage.strategyHash === lineage.strategyHash)) return [];

  const added: Signal[] = [];
  const lastTold = standing ?? previous;
  const add = ({ decision, ...facts }: Candidate): void => {
    const corrects = (added.at(-1) ?? standing)?.id ?? null;
    const id = hashJson(facts.strategy, decision, corrects).slice(0, 20);
    const changed =
      !lastTold || lastTold.retraction !== undefined || actionableCall(lastTold) !== actionableCall(decision);
    added.push({ id, ...decision, ...facts, changed, corrects });
  };

  // If the date was first published after this run began, the run did not hide what that signal lacked.
  const first = sameDate.at(0);
  const missedFirst =
    first && first.sequence > lastSignal && first.signal.lineage.strategyHash === lineage.strategyHash;
  const publishedRow = sameDate.findLast(({ signal }) => signal.knownOn === undefined)?.signal;
  if (!missedFirst && !(publishedRow && isSameDecision(publishedRow, ownRow))) add(ownRow);

  const current = added.at(-1) ?? standing;
  if (latest && !(current && saysTheSame(current, latest))) add(latest);
  return added;
}

/** Whether one who knows the last signal learns no new call from this one. */
export function repeatsCall(signal: Signal, last: Signal): boolean {
  return !signal.changed && (signal.tradable ?? true) === (last.tradable ?? true);
}

/** A field that decisions have gained since the signal was published is no difference. */
function isSameDecision(signal: Signal, { decision, simulated }: Candidate): boolean {
  const published = toDecision(signal);
  return signal.simulated === simulated && differencesBetween({ ...decision, ...published }, decision).length === 0;
}

function saysTheSame(signal: Signal, { decision, topic, tradable = true }: Candidate): boolean {
  const say = (said: Decision): unknown[] => [
    describeDecision(said, topic).advice,
    actionableCall(said),
    quotedPrices(said),
  ];
  const told = { ...decision, ...toDecision(signal) };
  return (signal.tradable ?? true) === tradable && differencesBetween(say(told), say(decision)).length === 0;
}

function quotedPrices(decision: Decision): number[] {
  if (decision.type === 'holdings') return decision.legs.map(({ price }) => price);
  return decision.type === 'position' ? [decision.price] : [];
}
