export { cpuEngine } from './cpu/cpu-engine';
export { predict } from './cpu/predict';
export type { Engine, Losses } from './engine';
export { NEURAL_NUMERICS_VERSION, outputCount } from './network';
export type { Activation, Body, Head, Member, Network, Samples, TrainedMember, Training } from './network';
export { trainPopulation, TrainingStopped, type TrainingHooks } from './train';
