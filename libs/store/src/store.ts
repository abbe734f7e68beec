import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import type { PGlite } from '@electric-sql/pglite';
import { messageOf, Refusal } from '@leadline/domain';
import { Artifacts } from './artifacts.repository';
import { TRANSACTION_OPTIONS, type Database } from './database';
import { PrismaClient } from './generated/client';
import { KeysRepository } from './keys.repository';
import { migrate } from './migrations';
import { RunsRepository } from './runs.repository';
import { SeriesRepository } from './series.repository';
import { SignalsRepository } from './signals.repository';
import { WorkersRepository } from './workers.repository';

const CONNECT_MILLISECONDS = 10_000;

/** Everything that Leadline keeps, on PostgreSQL or on PGlite. Opening one applies its migrations. */
export class Store {
  readonly series: SeriesRepository;
  readonly runs: RunsRepository;
  readonly workers: WorkersRepository;
  readonly signals: SignalsRepository;
  readonly keys: KeysRepository;

  private constructor(
    readonly database: Database,
    readonly pglite?: PGlite,
  ) {
    this.series = new SeriesRepository(database);
    this.runs = new RunsRepository(database);
    this.workers = new WorkersRepository(database);
    this.signals = new SignalsRepository(database);
    this.keys = new KeysRepository(database);
  }

  /** The caller must hold the folder's lock, which PGlite does not take. Without a folder, the store is in memory. */
  static async local(folder?: string): Promise<Store> {
    // By default V8 spends a second or two optimising parts of PostgreSQL that only run while it starts.
    setFlagsFromString('--wasm-tiering-budget=200000000');
    const [{ PGlite }, { PrismaPGlite }] = await Promise.all([
      import('@electric-sql/pglite'),
      import('pglite-prisma-adapter'),
    ]);
    if (folder !== undefined && !existsSync(folder)) {
      // Made aside and then moved, so that an interrupted first start leaves no half of a database.
      await rm(`${folder}.new`, { recursive: true, force: true });
      await (await PGlite.create(`${folder}.new`)).close();
      await rename(`${folder}.new`, folder);
    }
    const pglite = await PGlite.create(folder);
    try {
      await migrate({ script: (sql) => pglite.exec(sql), query: (sql, values) => pglite.query(sql, values) });
    } catch (error) {
      await pglite.close();
      throw error;
    }
    return new Store(
      new PrismaClient({ adapter: new PrismaPGlite(pglite), transactionOptions: TRANSACTION_OPTIONS }),
      pglite,
    );
  }

  static async cluster(connectionString: string): Promise<Store> {
    const [{ Client }, { PrismaPg }] = await Promise.all([import('pg'), import('@prisma/adapter-pg')]);
    const client = new Client({ connectionString, connectionTimeoutMillis: CONNECT_MILLISECONDS });
    await client.connect().catch((error: unknown) => {
      throw new Refusal(
        `Cannot reach PostgreSQL at ${client.host}:${client.port} (LEADLINE_DATABASE_URL): ${messageOf(error)}`,
      );
    });
    try {
      await migrate({ script: (sql) => client.query(sql), query: (sql, values) => client.query(sql, values) });
    } finally {
      await client.end();
    }
    return new Store(
      new PrismaClient({ adapter: new PrismaPg({ connectionString }), transactionOptions: TRANSACTION_OPTIONS }),
    );
  }

  artifacts<Value>(kind: string): Artifacts<Value> {
    return new Artifacts(this.database, kind);
  }

  async ping(): Promise<void> {
    await this.database.$queryRaw`select 1`;
  }

  async close(): Promise<void> {
    await this.database.$disconnect();
    await this.pglite?.close();
  }
}
