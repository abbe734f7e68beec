import { startModules, type Service } from '@leadline/host';
import { AnnTrainerModule } from './ann-trainer.module';

export { AnnTrainerModule };

export const service: Service = {
  name: 'ann-trainer',
  start: (platform) => startModules(platform, [AnnTrainerModule]),
};
