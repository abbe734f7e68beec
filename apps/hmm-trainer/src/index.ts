import { startModules, type Service } from '@leadline/host';
import { HmmTrainerModule } from './hmm-trainer.module';

export { HmmTrainerModule };

export const service: Service = {
  name: 'hmm-trainer',
  start: (platform) => startModules(platform, [HmmTrainerModule]),
};
