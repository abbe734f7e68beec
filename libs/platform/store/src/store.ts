import type { PGlite } from '@electric-sql/pglite';
import { messageOf, Refusal, type Pruning } from '@leadline/domain';
import type { Client } from 'pg';
import { ArrivalsRepository } from './arrivals.repository';
import { Artifacts } from './artifacts.repository';
import { AuditRepository } from './audit.repository';
import { Backups } from './backup/backups';
import { Changes } from './changes';
import { NO_IDLE_LIMIT, TRANSACTION_OPTIONS, type Database } from './database';
import { DeliveriesRepository } from './deliveries.repository';
import { EventsRepository } from './events.repository';
import { FeedsRepository } from './feeds.repository';
import { PrismaClient } from './generated/client';
import { KeysRepository } from './keys.repository';
import { migrate, type Session } from './migrations';
import { MonitoringRepository } from './monitoring.repository';
import { prune } from './pruning';
import { RunHistoryRepository } from './run-history.repository';
import { RunsRepository } from './runs.repository';
import { SeriesRepository } from './series.repository';
import { SignalsRepository } from './signals.repository';
import { TasksRepository } from './tasks.repository';
import { VariantsRepository } from './variants.repository';
import { WebhooksRepository } from './webhooks.repository';
import { WorkersRepository } from './workers.repository';
import { WorkspacesRepository } from './workspaces.repository';

const CONNECT_MILLISECONDS = 10_000;

/** Everything that Leadline keeps, on PostgreSQL or on PGlite. Opening one applies its migrations. */
export class Store {
  readonly series: SeriesRepository;
  readonly arrivals: ArrivalsRepository;
  readonly feeds: FeedsRepository;
  readonly runs: RunsRepository;
  readonly workers: WorkersRepository;
  readonly monitoring: MonitoringRepository;
  readonly signals: SignalsRepository;
  readonly keys: KeysRepository;
  readonly runHistory: RunHistoryRepository;
  readonly variants: VariantsRepository;
  readonly events: EventsRepository;
  readonly webhooks: WebhooksRepository;
  readonly deliveries: DeliveriesRepository;
  readonly audit: AuditRepository;
  readonly workspaces: WorkspacesRepository;
  readonly tasks: TasksRepository;
  readonly backups: Backups;
  readonly changes: Changes;

  private constructor(
    readonly database: Database,
    readonly pglite?: PGlite,
    newListener?: () => Client,
  ) {
    this.changes = new Changes(database, newListener);
    this.series = new SeriesRepository(database, !pglite);
    this.arrivals = new ArrivalsRepository(database);
    this.feeds = new FeedsRepository(database);
    this.runs = new RunsRepository(database);
    this.workers = new WorkersRepository(database);
    this.monitoring = new MonitoringRepository(database, this.workers);
    this.signals = new SignalsRepository(database, this.changes);
    this.keys = new KeysRepository(database, this.changes);
    this.runHistory = new RunHistoryRepository(database);
    this.variants = new VariantsRepository(database);
    this.events = new EventsRepository(database);
    this.webhooks = new WebhooksRepository(database, this.changes);
    this.deliveries = new DeliveriesRepository(database);
    this.audit = new AuditRepository(database);
    this.tasks = new TasksRepository(database);
    this.backups = new Backups(pglite, newListener);
    this.workspaces = new WorkspacesRepository(database);
  }

  /** The caller must hold the folder's lock, which PGlite does not take. Without a folder, the store is in memory. */
  static async local(folder?: string): Promise<Store> {
    const [{ openLocalDatabase }, { PrismaPGlite }] = await Promise.all([
      import('./local-database'),
      import('pglite-prisma-adapter'),
    ]);
    const pglite = await openLocalDatabase(folder);
    try {
      await pglite.exec(NO_IDLE_LIMIT);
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

  static async cluster(
    connectionString: string,
    prepare: (session: Session) => Promise<unknown> = migrate,
  ): Promise<Store> {
    const [{ Client }, { PrismaPg }, { CopyingClient }] = await Promise.all([
      import('pg'),
      import('@prisma/adapter-pg'),
      import('./copy'),
    ]);
    const newClient = (): Client =>
      new Client({ connectionString, connectionTimeoutMillis: CONNECT_MILLISECONDS, keepAlive: true });
    const client = newClient();
    await client.connect().catch((error: unknown) => {
      throw new Refusal(
        `Cannot reach PostgreSQL at ${client.host}:${client.port} (LEADLINE_DATABASE_URL): ${messageOf(error)}`,
      );
    });
    try {
      await prepare({ script: (sql) => client.query(sql), query: (sql, values) => client.query(sql, values) });
    } finally {
      await client.end();
    }
    return new Store(
      new PrismaClient({
        adapter: new PrismaPg({
          connectionString,
          Client: CopyingClient,
          keepAlive: true,
          keepAliveInitialDelayMillis: CONNECT_MILLISECONDS,
        }),
        transactionOptions: TRANSACTION_OPTIONS,
      }),
      undefined,
      newClient,
    );
  }

  artifacts<Value>(kind: string): Artifacts<Value> {
    return new Artifacts(this.database, kind);
  }

  async prune(keepDays: number, dryRun = false): Promise<Pruning> {
    const pruning = await prune(this.database, keepDays, dryRun);
    // PGlite has no autovacuum, and would never reuse the space.
    if (!dryRun && Object.values(pruning).some(Boolean)) await this.pglite?.exec('vacuum');
    return pruning;
  }

  async ping(): Promise<void> {
    await this.database.$queryRaw`select 1`;
  }

  async close(): Promise<void> {
    await this.changes.close();
    await this.database.$disconnect();
    await this.pglite?.close();
  }
}
