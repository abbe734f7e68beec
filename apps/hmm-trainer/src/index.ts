export { HmmTrainerModule } from './hmm-trainer.module';
