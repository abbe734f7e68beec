import { nowOf, type Settings } from '@leadline/runtime';
import type { Receipt } from '@leadline/series';
import type { Publication } from '@leadline/strategy';
import type { Connection } from './database';

/** What dates a value that comes late: when its feed was last fetched, and which decisions were published without it. */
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

  /** The newest signal's sequence. Signals commit in order, so it pins all that had been published. */
  async lastSignal(): Promise<number> {
    return (await this.connection.signal.aggregate({ _max: { sequence: true } }))._max.sequence ?? 0;
  }

  /** The strategy's first signal for each date, up to a sequence. */
  publications(strategy: string, lastSignal: number): Promise<Publication[]> {
    return this.connection.$queryRaw<Publication[]>`
      select distinct on (as_of) as_of - date '1970-01-01' as date, (body->'lineage'->>'ledger')::int as ledger
      from signal where strategy = ${strategy} and sequence <= ${lastSignal} order by as_of, sequence`;
  }
}
