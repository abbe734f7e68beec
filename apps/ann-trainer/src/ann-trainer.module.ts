import { stageProviders } from '@leadline/host';
import { Module } from '@nestjs/common';
import { CudaProcessor } from './cuda.processor';
import { ExportProcessor } from './export.processor';
import { FitModelProcessor } from './fit-model.processor';
import { SolvePortfoliosProcessor } from './solve-portfolios.processor';
import { StudyProcessor } from './study.processor';

@Module({
  providers: [
    ...stageProviders('ann-trainer', {
      'fit-model': FitModelProcessor,
      'solve-portfolios': SolvePortfoliosProcessor,
      study: StudyProcessor,
      export: ExportProcessor,
    }),
    ...stageProviders('ann-trainer-cuda', { 'fit-model-cuda': CudaProcessor }, (processors) =>
      processors['fit-model-cuda'].start(),
    ),
  ],
})
export class AnnTrainerModule {}
