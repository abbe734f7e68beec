export type { FeedContext } from './connectors/built-in';
export type { Connector, Download, Kit, Reply } from './connectors/connector';
export { checkContract } from './contract';
export { fetchFeed, pushedDelivery, type Delivery } from './fetch-feed';
export { readSeriesBytes, readSeriesFile, type Reading } from './read-series';
