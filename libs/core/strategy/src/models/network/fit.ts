import type { Member, TrainedMember } from '@leadline/neural';
import type { SeedSource } from '../../hash';
import type { Unfit } from '../../unfit';
import type { NetworkFit } from './ensemble';
import type { NetworkSearchStep } from './schema';
import type { Candidate, chooseCandidate, finishNetwork, proposeCandidates, SearchState } from './search-step';

type HereOrPooled<Function extends (...args: never[]) => unknown> = (
  ...args: Parameters<Function>
) => ReturnType<Function> | Promise<ReturnType<Function>>;

/** Where the work is done: in this thread, or in a pool. */
export interface NetworkTrainer {
  proposeCandidates: HereOrPooled<typeof proposeCandidates>;
  chooseCandidate: HereOrPooled<typeof chooseCandidate>;
  finishNetwork: HereOrPooled<typeof finishNetwork>;
  /** `names` identify the members among all those of the strategy's run, so that finished ones can be kept. */
  train(members: Member[], names: string[]): Promise<TrainedMember[]>;
}

/** Takes several refit dates through the search and the final fit in step, so that each round is one population. */
export async function fitNetworks(
  source: SeedSource,
  steps: NetworkSearchStep[],
  starts: SearchState[],
  trainer: NetworkTrainer,
): Promise<(NetworkFit | Unfit)[]> {
  let drafts = starts;
  const trainRound = async (
    round: number,
    step?: NetworkSearchStep,
  ): Promise<(Omit<Candidate, 'members'> & { trained: TrainedMember[] })[][]> => {
    const candidates = await Promise.all(drafts.map(async (draft) => trainer.proposeCandidates(source, draft, step)));
    const members = candidates.map((ofDraft) => ofDraft.flatMap((candidate) => candidate.members));
    const names = members.flatMap((ofDraft, at) =>
      ofDraft.map((_, member) => `${source.name}.${drafts[at].set.refit}.${round}.${member}`),
    );
    const trained = await trainer.train(members.flat(), names);
    let taken = 0;
    return candidates.map((ofDraft) =>
      ofDraft.map(({ members: { length }, ...candidate }) => ({
        ...candidate,
        trained: trained.slice(taken, (taken += length)),
      })),
    );
  };

  for (const [round, step] of steps.entries()) {
    const candidates = await trainRound(round, step);
    drafts = await Promise.all(
      drafts.map(async (draft, at) => ({
        ...draft,
        ...(await trainer.chooseCandidate(draft, round, candidates[at])),
      })),
    );
  }
  const finals = await trainRound(steps.length);
  return Promise.all(drafts.map(async (draft, at) => trainer.finishNetwork(draft, finals[at])));
}
