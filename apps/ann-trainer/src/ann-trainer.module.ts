import { stageProviders } from '@leadline/host';
import { Module } from '@nestjs/common';
import { CudaProcessor } from './cuda.processor';
import { ExportProcessor } from './export.processor';
import { FitNetworkProcessor } from './fit-network.processor';
import { SolvePortfoliosProcessor } from './solve-portfolios.processor';
import { StudyProcessor } from './study.processor';

@Module({
  providers: [
    ...stageProviders('ann-trainer', {
      'fit-network': FitNetworkProcessor,
      'solve-portfolios': SolvePortfoliosProcessor,
      study: StudyProcessor,
      export: ExportProcessor,
    }),
    ...stageProviders('ann-trainer-cuda', { 'fit-network-cuda': CudaProcessor }, (processors) =>
      processors['fit-network-cuda'].start(),
    ),
  ],
})
export class AnnTrainerModule {}
