export { AnnTrainerModule } from './ann-trainer.module';
