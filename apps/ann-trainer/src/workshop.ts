import type { Numerics } from '@leadline/pipeline';
import type { Workshop } from '@leadline/strategy';
import type { PopulationTrainer } from './population-trainer';

export function workshopOf(numerics: Numerics, trainer: PopulationTrainer): Workshop {
  return {
    proposeCandidates: (...args) => numerics.run('proposeCandidates', ...args),
    chooseCandidate: (...args) => numerics.run('chooseCandidate', ...args),
    finishNetwork: (...args) => numerics.run('finishNetwork', ...args),
    train: (members, names) => trainer.train(members, names),
  };
}
