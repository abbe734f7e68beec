import { randomUUID } from 'node:crypto';
import type { BatchView, FeedStatus, LedgerQuery } from '@leadline/domain';
import type { Database } from './database';
import type { Batch } from './generated/client';
import { before } from './paging';
import { QuarantineRepository } from './quarantine.repository';

/** What is kept about feeds, beside their observations. */
export class FeedsRepository {
  readonly quarantine: QuarantineRepository;

  constructor(private readonly database: Database) {
    this.quarantine = new QuarantineRepository(database);
  }

  async batches({ feed, limit, cursor }: LedgerQuery): Promise<BatchView[]> {
    const batches = await this.database.$queryRaw<(Omit<BatchView, 'createdAt'> & { createdAt: Date })[]>`
      select id, feed, kind, source, hash, status, read, series, rows, created_at as "createdAt"
      from batch, lateral (
        select count(*)::int as series, coalesce(sum(rows), 0)::int as rows
        from load where batch_id = id and (rows > 0 or starts_history)
      ) counts
      where (${feed ?? null}::text is null or feed = ${feed ?? null}::text)
        and id < ${before(cursor)?.lt ?? 2 ** 31 - 1}
      order by id desc limit ${limit ?? null}::int`;
    return batches.map((batch) => ({ ...batch, createdAt: batch.createdAt.toISOString() }));
  }

  batch(id: number): Promise<Pick<Batch, 'feed' | 'kind' | 'status'> | null> {
    return this.database.batch.findUnique({ where: { id } });
  }

  /** Batch ids, by the hash of what they brought. */
  async withdrawn(feed: string): Promise<Map<string, number>> {
    const batches = await this.database.batch.findMany({ where: { feed, status: 'withdrawn', kind: 'delivery' } });
    return new Map(batches.map(({ hash, id }) => [hash, id]));
  }

  async statuses(feeds: string[]): Promise<FeedStatus[]> {
    const states = await this.database.feedState.findMany();
    const held = await this.database.quarantine.groupBy({ by: ['feed'], where: { status: 'held' }, _count: true });
    return feeds.map((feed) => {
      const state = states.find((each) => each.feed === feed);
      return {
        feed,
        nextFetchAt: state?.nextFetchAt?.toISOString() ?? null,
        lastAttemptAt: state?.lastAttemptAt?.toISOString() ?? null,
        lastSuccessAt: state?.lastSuccessAt?.toISOString() ?? null,
        outcome: state?.outcome ?? null,
        failed: state?.failed ?? false,
        held: held.find((each) => each.feed === feed)?._count ?? 0,
      };
    });
  }

  async recordOutcome(feed: string, outcome: string, failed: boolean): Promise<void> {
    const now = new Date();
    const data = { outcome, failed, lastAttemptAt: now, ...(!failed && { lastSuccessAt: now }) };
    await this.database.feedState.upsert({ where: { feed }, create: { feed, ...data }, update: data });
  }

  /** Asks for the live runs of whatever the feed has brought since they were last started, by any means. */
  async requestRuns(feed: string): Promise<void> {
    await this.database.$executeRaw`
      insert into feed_state (feed, due) select ${feed}::text, coalesce(max(id), 0) from batch where feed = ${feed}
      on conflict (feed) do update set due = greatest(feed_state.due, excluded.due)`;
  }

  async putUpload(bytes: Uint8Array): Promise<string> {
    const id = randomUUID();
    // An upload outlasts its load, which a crash may repeat. The minute is for one whose run is about to start.
    await this.database.$executeRaw`
      delete from upload where created_at < now() - interval '1 minute'
        and not exists (select from run where status = 'running' and request->>'upload' = upload.id::text)`;
    await this.database.upload.createMany({ data: { id, bytes: bytes as Uint8Array<ArrayBuffer> } });
    return id;
  }

  async upload(id: string): Promise<Uint8Array | undefined> {
    return (await this.database.upload.findUnique({ where: { id } }))?.bytes;
  }
}
