export type { FeedContext } from './connectors/built-in';
export { checkConfined } from './connectors/confinement';
export { SECRET_PARAMETER } from './connectors/secrets';
export { checkContract } from './contract';
export { fetchFeed, pushedDelivery, type Delivery } from './fetch-feed';
export { readSeriesFile, stemOf, type Reading } from './read-series';
