export { fitLogit, sigmoid, type LogitFit } from './logit';
export { linearScore, type LinearFit } from './normal-equations';
export { fitRidge } from './ridge';
