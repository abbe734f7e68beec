export type { FeedContext } from './connectors/built-in';
export { checkConfined } from './connectors/confinement';
export { checkContract } from './contract';
export { draftFeed, suggestFeedName } from './draft-feed';
export { fetchFeed, pushedDelivery, type Delivery } from './fetch-feed';
export { readSeriesFile, type Reading } from './read-series';
