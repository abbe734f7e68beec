import { stageProviders } from '@leadline/host';
import { Module } from '@nestjs/common';
import { FitRegimeProcessor } from './fit-regime.processor';

@Module({
  providers: stageProviders('hmm-trainer', { 'fit-regime': FitRegimeProcessor }),
})
export class HmmTrainerModule {}
