export { fitLogit, sigmoid } from './logit';
export { linearScore, type LinearFit } from './normal-equations';
export { fitRidge } from './ridge';
