import { Packr } from 'msgpackr';
import type { Database } from './database';
import { Prisma } from './generated/client';

/** `moreTypes` keeps maps and typed arrays as they are. */
const packer = new Packr({ moreTypes: true, useRecords: true });

const ROWS_PER_INSERT = 1000;
/** A use is recorded no more often, which spares most runs the writes. */
export const USE_RESOLUTION = Prisma.sql`interval '1 hour'`;

/**
 * Cached work of one kind. A key stands for its content, so the first write wins.
 * Bytes travel as base64, which PGlite converts many times faster than binary parameters.
 */
export class Artifacts<Value> {
  constructor(
    private readonly database: Database,
    private readonly kind: string,
  ) {}

  async put(entries: Iterable<readonly [key: string, value: Value]>): Promise<void> {
    const rows = Array.from(
      entries,
      ([key, value]) => Prisma.sql`(${this.kind}, ${key}, decode(${packer.pack(value).toString('base64')}, 'base64'))`,
    );
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      await this.database.$executeRaw`
        insert into artifact (kind, key, bytes) values ${Prisma.join(rows.slice(start, start + ROWS_PER_INSERT))} on conflict do nothing`;
    }
  }

  async get(keys: string[]): Promise<Map<string, Value>> {
    const rows = await this.database.$queryRaw<{ key: string; packed: string }[]>`
      select key, encode(bytes, 'base64') as packed from artifact where kind = ${this.kind} and key = any(${keys}::text[])`;
    return new Map(rows.map(({ key, packed }) => [key, packer.unpack(Buffer.from(packed, 'base64')) as Value]));
  }

  /** Every value, in the keys' order. */
  async require(keys: string[]): Promise<Value[]> {
    const found = await this.get(keys);
    return keys.map((key) => {
      const value = found.get(key);
      if (value === undefined) throw new Error(`the cached ${this.kind} ${key} is gone`);
      return value;
    });
  }

  async present(keys: string[]): Promise<Set<string>> {
    const rows = await this.database.$queryRaw<
      { key: string }[]
    >`select key from artifact where kind = ${this.kind} and key = any(${keys}::text[])`;
    return new Set(rows.map(({ key }) => key));
  }

  /** Keeps whichever of them exist from being pruned under a run that has begun. */
  async markUsed(keys: string[]): Promise<void> {
    await this.database.$executeRaw`
      update artifact set used_at = now() where kind = ${this.kind} and key in (
        select key from artifact
        where kind = ${this.kind} and key = any(${keys}::text[]) and used_at < now() - ${USE_RESOLUTION}
        order by key for update
      )`;
  }

  /** Exempts them from pruning for ever. */
  async keep(keys: string[]): Promise<void> {
    await this.database.$executeRaw`
      update artifact set kept = true where kind = ${this.kind} and key = any(${keys}::text[]) and not kept`;
  }

  async removePrefixed(prefix: string): Promise<void> {
    await this.database.$executeRaw`delete from artifact where kind = ${this.kind} and starts_with(key, ${prefix})`;
  }
}
