import { nowOf, type Settings } from '@leadline/runtime';
import type { Receipt } from '@leadline/series';
import type { Connection } from './database';

/** When each feed was last fetched, which bounds how late the values that come next are. */
export class ArrivalsRepository {
  constructor(private readonly connection: Connection) {}

  /** The receipt for what the feed is about to store. The connection must hold the ledger's lock. */
  async receipt(feed: string, settings: Pick<Settings, 'clock'>): Promise<Receipt> {
    const look = await this.connection.feedLook.findUnique({ where: { feed } });
    const { _max: newest } = await this.connection.batch.aggregate({ _max: { id: true } });
    return {
      at: nowOf(settings).getTime(),
      ledger: newest.id ?? 0,
      lookedAt: look?.lookedAt.getTime(),
      rehearsed: settings.clock !== undefined,
    };
  }

  /** Notes that a fetch which began at this instant succeeded, whether or not it brought anything. */
  async recordLook(feed: string, lookedAt: Date): Promise<void> {
    await this.connection.feedLook.upsert({ where: { feed }, create: { feed, lookedAt }, update: { lookedAt } });
  }
}
