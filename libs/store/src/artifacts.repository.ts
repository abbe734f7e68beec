import { Packr } from 'msgpackr';
import type { Database } from './database';

/** `moreTypes` keeps maps and typed arrays as they are. */
const packer = new Packr({ moreTypes: true, useRecords: true });

/** Cached work of one kind. A key stands for its content, so the first write wins. */
export class Artifacts<Value> {
  constructor(
    private readonly database: Database,
    private readonly kind: string,
  ) {}

  async put(entries: Iterable<readonly [key: string, value: Value]>): Promise<void> {
    const data = Array.from(entries, ([key, value]) => ({
      kind: this.kind,
      key,
      bytes: new Uint8Array(packer.pack(value)),
    }));
    if (data.length > 0) await this.database.artifact.createMany({ data, skipDuplicates: true });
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

  async removePrefixed(prefix: string): Promise<void> {
    await this.database.$executeRaw`delete from artifact where kind = ${this.kind} and starts_with(key, ${prefix})`;
  }
}
