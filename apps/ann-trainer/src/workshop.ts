import type { Numerics } from '@leadline/pipeline';
import type { NetworkTrainer } from '@leadline/strategy';
import type { PopulationTrainer } from './population-trainer';

export function pooledTrainer(numerics: Numerics, trainer: PopulationTrainer): NetworkTrainer {
  return {
    proposeCandidates: (...args) => numerics.run('proposeCandidates', ...args),
    chooseCandidate: (...args) => numerics.run('chooseCandidate', ...args),
    finishNetwork: (...args) => numerics.run('finishNetwork', ...args),
    train: (members, names) => trainer.train(members, names),
  };
}
