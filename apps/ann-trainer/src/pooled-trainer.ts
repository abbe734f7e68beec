import type { ThreadPool } from '@leadline/pipeline';
import type { NetworkTrainer } from '@leadline/strategy';
import type { PopulationTrainer } from './population-trainer';

export function pooledTrainer(pool: ThreadPool, trainer: PopulationTrainer): NetworkTrainer {
  return {
    proposeCandidates: (...args) => pool.run('proposeCandidates', ...args),
    chooseCandidate: (...args) => pool.run('chooseCandidate', ...args),
    finishNetwork: (...args) => pool.run('finishNetwork', ...args),
    train: (members, names) => trainer.train(members, names),
  };
}
