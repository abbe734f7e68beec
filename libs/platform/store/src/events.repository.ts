import { randomBytes } from 'node:crypto';
import type { News, StoredEvent } from '@leadline/domain';
import { json, type Connection, type Database } from './database';
import type { Event } from './generated/client';

/** What webhooks filter on, besides the strategy. */
interface Audience {
  repeatsCall?: boolean;
  expired?: boolean;
  /** A webhook that takes no expired signals never heard the call that this one repeats. */
  followsExpired?: boolean;
}

export function toEvent({ sequence, id, type, data, createdAt }: Event): StoredEvent {
  return { sequence, id, type, data, time: createdAt.toISOString() } as StoredEvent;
}

/** Writes the event, and a delivery for each webhook that wants it. The transaction must hold the `signals` lock. */
export async function appendEvent(
  transaction: Connection,
  news: News,
  { repeatsCall = false, expired = false, followsExpired = false }: Audience = {},
): Promise<void> {
  const { strategy } = news.data;
  const id = news.type === 'signal' ? news.data.id : randomBytes(10).toString('hex');
  const { sequence } = await transaction.event.create({
    data: { id, type: news.type, strategy, data: json(news.data) },
    select: { sequence: true },
  });
  // The row lock passes over a webhook that is being removed, which would otherwise fail the transaction.
  await transaction.$executeRaw`
    insert into delivery (webhook_id, sequence, due_at)
    select id, ${sequence}::int, ${new Date(0)}::timestamptz from webhook
    where (cardinality(strategies) = 0 or ${strategy}::text = any(strategies))
      and not (changes_only and ${repeatsCall}::boolean and (include_expired or not ${followsExpired}::boolean))
      and (include_expired or not ${expired}::boolean)
    for key share`;
}

export class EventsRepository {
  constructor(private readonly database: Database) {}

  /** The newest event's sequence, or 0. */
  async head(): Promise<number> {
    return (
      (await this.database.event.findFirst({ orderBy: { sequence: 'desc' }, select: { sequence: true } }))?.sequence ??
      0
    );
  }

  /** Oldest first. */
  async after(sequence: number, limit = 200): Promise<StoredEvent[]> {
    const where = { sequence: { gt: sequence } };
    return (await this.database.event.findMany({ where, orderBy: { sequence: 'asc' }, take: limit })).map(toEvent);
  }
}
