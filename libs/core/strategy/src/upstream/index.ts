export { dateForReader, lastDateRead } from './cutoffs';
export {
  hashDefinition,
  listFeedSeries,
  listRequiredSeries,
  resolveStrategy,
  seriesName,
  upstreamSetup,
  type Catalogue,
} from './resolve';
export { makeStrategySeries, type SeriesSources, type StrategySeries } from './series';
