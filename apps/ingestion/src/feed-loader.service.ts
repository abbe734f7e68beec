import { dayAt, isRefusal, type FeedReport } from '@leadline/domain';
import { fetchFeed } from '@leadline/feeds';
import { Platform } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';
import { FeedLoad, type Source } from './feed-load';

@Injectable()
export class FeedLoaderService {
  constructor(private readonly platform: Platform) {}

  /** A feed that cannot be read is reported and stores nothing. */
  async load(name: string, restate: boolean, signal: AbortSignal): Promise<FeedReport> {
    try {
      return await this.fetchAndStore(name, restate, signal);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return { feed: name, error: error.message, sources: 0, unchanged: 0, loads: [], warnings: [] };
    }
  }

  private async fetchAndStore(name: string, askedToRestate: boolean, signal: AbortSignal): Promise<FeedReport> {
    const { store, workspace } = this.platform;
    const feed = await workspace.feed(name);
    const stored = await store.series.ofFeed(name);
    // Real values are no revision of simulated ones.
    const restate = askedToRestate || stored.some(({ simulated }) => simulated !== feed.simulated);
    const states = restate ? new Map<string, never>() : await store.series.sourceStates(name);

    const deliveries = await fetchFeed(feed, {
      name,
      workspace: workspace.folder,
      env: process.env,
      cursors: Object.fromEntries(
        [...states].flatMap(([source, { cursor }]) => (cursor === null ? [] : [[source, cursor]])),
      ),
      frequencies: restate ? {} : Object.fromEntries(stored.map((series) => [series.name, series.frequency])),
      trusted: true,
      signal,
    });
    // Everything is read before the ledger is locked, so that a slow source holds up no other feed.
    const sources: Source[] = [];
    for (const delivery of deliveries) {
      const { source, hash, cursor = null } = delivery;
      if (states.get(source)?.hash !== hash) sources.push({ source, hash, cursor, series: await delivery.read() });
    }

    const options = { name, feed, restate, today: dayAt(new Date()), feedNames: await workspace.feedNames() };
    const outcome = await store.series.write((ledger) => new FeedLoad(ledger, options).store(sources));
    return { feed: name, sources: deliveries.length, unchanged: deliveries.length - sources.length, ...outcome };
  }
}
