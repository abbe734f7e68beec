// What the pool's threads can be asked to do.
export {
  runBacktest,
  tabulateBacktest,
  whatIf,
  chooseCandidate,
  computeFeatures,
  decideOwnRow,
  makeDecisions,
  explain,
  exportModels,
  finishNetwork,
  fitModel,
  latestSignal,
  makeStrategySeries,
  predictModel,
  proposeCandidates,
  planRefits,
  solvePortfolios,
} from '@leadline/strategy';
export { startCuda, trainMembers } from './training';
