import type { Member, TrainedMember } from '@leadline/neural';
import type { Strategy } from '../../schema';
import { isUnfit, type Unfit } from '../../unfit';
import type { NetworkFit } from './ensemble';
import type { NetworkSearchStep } from './schema';
import type { Candidate, chooseCandidate, SearchState, finishNetwork, proposeCandidates } from './search-step';

type Maybe<Function extends (...args: never[]) => unknown> = (
  ...args: Parameters<Function>
) => ReturnType<Function> | Promise<ReturnType<Function>>;

/** Where the work is done: in this thread, or in a pool. */
export interface NetworkTrainer {
  proposeCandidates: Maybe<typeof proposeCandidates>;
  chooseCandidate: Maybe<typeof chooseCandidate>;
  finishNetwork: Maybe<typeof finishNetwork>;
  /** `names` identify the members among all those of the strategy's run, so that finished ones can be kept. */
  train(members: Member[], names: string[]): Promise<TrainedMember[]>;
}

/** Takes several refit dates through the search and the final fit in step, so that each round is one population. */
export async function fitNetworks(
  strategy: Strategy,
  starts: (SearchState | Unfit)[],
  workshop: NetworkTrainer,
): Promise<(NetworkFit | Unfit)[]> {
  let drafts = starts.filter((start): start is SearchState => !isUnfit(start));
  const trainRound = async (
    round: number,
    step?: NetworkSearchStep,
  ): Promise<(Omit<Candidate, 'members'> & { trained: TrainedMember[] })[][]> => {
    const candidates = await Promise.all(
      drafts.map(async (draft) => workshop.proposeCandidates(strategy, draft, step)),
    );
    const members = candidates.map((ofDraft) => ofDraft.flatMap((candidate) => candidate.members));
    const names = members.flatMap((ofDraft, at) =>
      ofDraft.map((_, member) => `${drafts[at].set.refit}.${round}.${member}`),
    );
    const trained = await workshop.train(members.flat(), names);
    let taken = 0;
    return candidates.map((ofDraft) =>
      ofDraft.map(({ members: { length }, ...candidate }) => ({
        ...candidate,
        trained: trained.slice(taken, (taken += length)),
      })),
    );
  };

  const steps = strategy.search.enabled ? strategy.search.network : [];
  for (const [round, step] of steps.entries()) {
    const candidates = await trainRound(round, step);
    drafts = await Promise.all(
      drafts.map(async (draft, at) => ({
        ...draft,
        ...(await workshop.chooseCandidate(draft, round, candidates[at])),
      })),
    );
  }
  const finals = await trainRound(steps.length);
  const fits = await Promise.all(drafts.map(async (draft, at) => workshop.finishNetwork(draft, finals[at])));
  let next = 0;
  return starts.map((start) => (isUnfit(start) ? start : fits[next++]));
}
