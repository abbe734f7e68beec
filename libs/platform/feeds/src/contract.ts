import { isRefusal, type Feed } from '@leadline/domain';
import type { FeedContext } from './connectors/built-in';
import { fetchFeed } from './fetch-feed';
import type { Reading } from './read-series';

export interface ContractResult {
  readings: (Reading & { source: string; modifiedAt?: number })[];
  /** Empty when the feed keeps the contract. */
  problems: string[];
}

/**
 * The contract of every connector, ours or a desk's: it delivers something; each source is named once and holds no
 * secret; its content reads; and asking again, with the cursors that it gave, brings nothing new. Stores nothing.
 */
export async function checkContract(feed: Feed, context: FeedContext): Promise<ContractResult> {
  const deliveries = await fetchFeed(feed, { ...context, cursors: {} });
  const { readings, problems }: ContractResult = { readings: [], problems: [] };
  if (deliveries.length === 0 && feed.source !== 'push') problems.push('The source delivered nothing');
  const hashes = new Map<string, string>();
  for (const delivery of deliveries) {
    const { source, hash, modifiedAt } = delivery;
    if (hashes.has(source)) problems.push(`${source}: two downloads have this source`);
    if (feed.source === 'custom' && source.includes('***')) problems.push(`${source}: the source holds a secret`);
    hashes.set(source, hash);
    try {
      readings.push({ source, modifiedAt, ...(await delivery.read()) });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      problems.push(error.message);
    }
  }
  const cursors = Object.fromEntries(deliveries.flatMap(({ source, cursor }) => (cursor ? [[source, cursor]] : [])));
  for (const { source, hash } of await fetchFeed(feed, { ...context, cursors })) {
    if (hashes.get(source) !== hash) {
      problems.push(
        `${source}: a second fetch brought something else, so every fetch would be stored. Is a timestamp in it?`,
      );
    }
  }
  return { readings, problems };
}
