import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { dayAt, formatDay, instantOf, type Day, type QuarantineQuery } from '@leadline/domain';
import type { QuarantineEntry, SourceSeries } from '@leadline/domain';
import type { Connection } from './database';
import type { Quarantine } from './generated/client';
import { before } from './paging';

type Status = QuarantineEntry['status'];

/** All that is needed to load a suspect vintage after all. */
export interface HeldContent {
  series: SourceSeries;
  /** Set where `series` is one dated vintage of a delivery, and not the delivery itself. */
  vintage?: Day;
  restate: boolean;
  simulated: boolean;
  /** Set where the check that held it looks at the source, and so cannot be made again on these values alone. */
  heldBy?: 'olderCopy' | 'renamed';
}

export type HeldEntry = QuarantineEntry &
  Pick<Quarantine, 'hash' | 'first' | 'last' | 'checks' | 'position' | 'batchId'>;
type NewEntry = Omit<HeldEntry, 'id' | 'status' | 'createdAt' | 'series' | 'vintage' | 'batchId'> & { vintage: Day };

const omit = { content: true, fingerprint: true } as const;

function toEntry({ vintage, status, createdAt, ...rest }: Omit<Quarantine, keyof typeof omit>): HeldEntry {
  return { ...rest, vintage: formatDay(dayAt(vintage)), status: status as Status, createdAt: createdAt.toISOString() };
}

function fingerprint({ series: { periods, values, releases }, vintage, restate }: HeldContent): string {
  const hash = createHash('sha256').update(JSON.stringify([vintage, restate]));
  for (const column of [periods, values, releases]) if (column) hash.update(column);
  return hash.digest('hex');
}

export class QuarantineRepository {
  constructor(private readonly connection: Connection) {}

  async list({ feed, status, limit, cursor }: QuarantineQuery): Promise<HeldEntry[]> {
    const where = { feed, status, id: before(cursor) };
    return (await this.connection.quarantine.findMany({ where, omit, orderBy: { id: 'desc' }, take: limit })).map(
      toEntry,
    );
  }

  /** Those of the series that have a vintage held. */
  async heldSeries(names: string[]): Promise<string[]> {
    const where = { series: { in: names }, status: 'held' };
    const held = await this.connection.quarantine.groupBy({ by: ['series'], where, orderBy: { series: 'asc' } });
    return held.map(({ series }) => series);
  }

  /** Gives the entries in the order in which they would have been loaded. */
  async find(ids: number[]): Promise<HeldEntry[]> {
    const orderBy = [{ vintage: 'asc' }, { id: 'asc' }] as const;
    return (await this.connection.quarantine.findMany({ where: { id: { in: ids } }, omit, orderBy: [...orderBy] })).map(
      toEntry,
    );
  }

  async readContent(id: number): Promise<HeldContent> {
    const { content } = await this.connection.quarantine.findUniqueOrThrow({
      where: { id },
      select: { content: true },
    });
    return deserialize(content) as HeldContent;
  }

  /** Values that were dropped once stay dropped. */
  async hold(entry: NewEntry, content: HeldContent): Promise<HeldEntry> {
    const key = { feed: entry.feed, series: content.series.name, fingerprint: fingerprint(content) };
    const where = { feed_series_fingerprint: key };
    const known = await this.connection.quarantine.findUnique({ where, omit });
    if (known?.status === 'dropped' || known?.status === 'held') return toEntry(known);
    const data = { ...entry, ...key, status: 'held', vintage: instantOf(entry.vintage), content: serialize(content) };
    return toEntry(await this.connection.quarantine.upsert({ where, create: data, update: data, omit }));
  }

  async update(
    ids: number[],
    data: Partial<Pick<HeldEntry, 'status' | 'checks' | 'reason' | 'position' | 'batchId'>>,
  ): Promise<void> {
    if (ids.length > 0) await this.connection.quarantine.updateMany({ where: { id: { in: ids } }, data });
  }

  /** The entries whose release made this batch. */
  async releasedIn(batchId: number): Promise<HeldEntry[]> {
    return (await this.connection.quarantine.findMany({ where: { batchId }, omit })).map(toEntry);
  }
}
