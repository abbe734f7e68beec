export { checkStrategy } from './check';
export { computeFeatures, type FeatureTables } from './features';
export { hashJson } from './hash';
export type { NetworkFit } from './models/network/ensemble';
export { exportModels } from './graph/export';
export { fitModel, predictModel } from './graph/refit';
export { findBlockedDates } from './graph/staleness';
export {
  listOutputKeys,
  loadOutputs,
  loadRefits,
  planTraining,
  trainModel,
  type CachedKeys,
  type ModelWork,
} from './graph/training';
export type { Trainer } from './models/kind';
export { signalNeeds } from './signals/needs';
export { fitNetworks } from './models/network/fit';
export { chooseCandidate, finishNetwork, proposeCandidates } from './models/network/search-step';
export type { Fits, Predictions } from './predictions';
export { CompiledStrategy, compileStrategy, type ResolvedStrategy } from './compiled-strategy';
export { tabulateBacktest } from './research/backtest-tables';
export { whatIf } from './research/what-if';
export { runBacktest } from './record/backtest';
export { explainNumericsChange } from './record/fixes';
export { actionableCall, latestSignal } from './record/latest-signal';
export { explain, type DecisionState } from './record/explain';
export { identifyVariant, type Variant } from './record/variants';
export {
  countVariants,
  decideOwnRow,
  makeDecisions,
  isSimulated,
  type OwnRow,
  type VerdictTerms,
  type WalkForward,
} from './record/walk-forward';
export type { RegimeFit } from './models/regime/fit';
export { solvePortfolios, type Choices } from './signals/allocation/tobin';
export * from './timing';
export * from './upstream';
export { dateOnOrAfter, dateOnOrBefore, datesBetween } from './schedule';
export type { NetworkSearchStep, NetworkSettings } from './models/network/schema';
export { type RegimeSettings, stateNames } from './models/regime/schema';
export { type Strategy, type StrategyEntry, strategySchema } from './schema';
export {
  dataDigests,
  NUMERICS_VERSION,
  planRefits,
  storedFitKey,
  type ModelKeys,
  type Segment,
} from './graph/segments';
export { isUnfit, toRefusal, type Unfit } from './unfit';

// The parts that the studies' protocols put together in their own ways.
export type { FeatureView } from './feature-view';
export { deriveSeed } from './hash';
export { readableRows } from './models/network/design';
export { predictRows } from './models/network/ensemble';
export type { NetworkTrainer } from './models/network/fit';
export type { SearchState } from './models/network/search-step';
export { correlation, selectInputs } from './models/supervised/selection';
export { gather, buildTrainingSet, type TrainingSet } from './models/supervised/training-set';
export type { Prediction } from './predictions';
export { ModelViews } from './graph/model-views';
export { ownerOf, stateOutput, type Model } from './models/model';
export { modelKindName } from './models/registry';
export { lossCurves } from './models/network/ensemble';
export { toFitOptions, OPTIONAL_INPUT_ROWS, type RegimeModel } from './models/regime/fit';
export { stateColumns } from './models/regime/probabilities';
export { encodeObservations, regimeTable, chainStep } from './models/regime/table';
export { mapValues } from './signals/decisions';
export { findBin, presentIn, quantileEdges } from './models/scaling';
export { refitGroups } from './schedule';
export { createTarget } from './targets/registry';
export { orUnfit } from './unfit';
