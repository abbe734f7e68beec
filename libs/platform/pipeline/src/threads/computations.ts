// What the pool's threads can be asked to do.
export {
  runBacktest,
  chooseCandidate,
  computeFeatures,
  decisionsOf,
  draftNetworks,
  explain,
  exportNetwork,
  finishNetwork,
  fitRegimes,
  latestSignal,
  predictSegments,
  proposeCandidates,
  planRefits,
  solvePortfolios,
} from '@leadline/strategy';
export { startCuda, trainMembers } from './training';
