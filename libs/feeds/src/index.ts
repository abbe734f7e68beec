export type { Delivery, FeedContext } from './connectors/connector';
export { fetchFeed } from './fetch-feed';
export { readSeriesBytes, readSeriesFile, type Reading } from './read-series';
