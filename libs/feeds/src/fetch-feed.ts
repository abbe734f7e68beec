import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal, type Feed } from '@leadline/domain';
import { glob } from 'tinyglobby';
import type { Delivery, FeedContext } from './connectors/connector';
import { readSeriesBytes } from './read-series';

export async function fetchFeed(feed: Feed, context: FeedContext): Promise<Delivery[]> {
  if (feed.source !== 'file') throw new Refusal(`The ${feed.source} source is not available`);
  const sources = (await glob(feed.path, { cwd: context.workspace })).sort();
  return Promise.all(
    sources.map(async (source) => {
      const bytes = await readFile(join(context.workspace, source));
      const hash = createHash('sha256')
        .update(bytes)
        .update(JSON.stringify(feed.read ?? {}))
        .digest('hex');
      return { source, hash, read: async () => (await readSeriesBytes(bytes, source, feed.read)).series };
    }),
  );
}
