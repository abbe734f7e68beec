// What the pool's threads can be asked to do.
export {
  backtestOf,
  chooseCandidate,
  computeFeatures,
  decisionsOf,
  draftNetworks,
  explain,
  exportNetwork,
  finishNetwork,
  fitRegimes,
  latestCall,
  predictSegments,
  proposeCandidates,
  segmentsOf,
  solvePortfolios,
} from '@leadline/strategy';
export { startCuda, trainMembers } from './training';
