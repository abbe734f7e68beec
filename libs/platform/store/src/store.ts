import type { PGlite } from '@electric-sql/pglite';
import { errorMessage, Refusal, type Pruning } from '@leadline/domain';
import { isOnThisMachine } from '@leadline/runtime';
import type { Client } from 'pg';
import { ArrivalsRepository } from './arrivals.repository';
import { Artifacts } from './artifacts.repository';
import { AuditRepository } from './audit.repository';
import { Backups } from './backup/backups';
import { Changes } from './changes';
import type { Connections } from './connections';
import { NO_IDLE_LIMIT, SESSION_SETTINGS, TRANSACTION_OPTIONS, type Database } from './database';
import { DeliveriesRepository } from './deliveries.repository';
import { EventsRepository } from './events.repository';
import { FeedsRepository } from './feeds.repository';
import { PrismaClient } from './generated/client';
import { KeysRepository } from './keys.repository';
import { migrate, type Session } from './migrations';
import { MonitoringRepository } from './monitoring.repository';
import { OrphanedPausesRepository } from './orphaned-pauses.repository';
import { prune } from './pruning';
import { RunHistoryRepository } from './run-history.repository';
import { RunsRepository } from './runs.repository';
import { defaultKeyFile, SecretKeys } from './secret-keys';
import { SeriesRepository } from './series.repository';
import { afterCommit, atomically, sharingTransactions } from './shared-transaction';
import { SignalsRepository } from './signals.repository';
import { TasksRepository } from './tasks.repository';
import { VariantsRepository } from './variants.repository';
import { encryptStoredWebhooks } from './webhook-secrets';
import { WebhooksRepository } from './webhooks.repository';
import { WorkersRepository } from './workers.repository';
import { WorkspacesRepository } from './workspaces.repository';

/** Everything that Leadline keeps, on PostgreSQL or on PGlite. Opening one applies its migrations. */
export class Store {
  readonly series: SeriesRepository;
  readonly arrivals: ArrivalsRepository;
  readonly feeds: FeedsRepository;
  readonly runs: RunsRepository;
  readonly workers: WorkersRepository;
  readonly monitoring: MonitoringRepository;
  readonly signals: SignalsRepository;
  readonly orphanedPauses: OrphanedPausesRepository;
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
    keys: SecretKeys,
    readonly pglite?: PGlite,
    private readonly connections?: Connections,
  ) {
    const newClient = connections && ((): Client => new connections.Client());
    this.changes = new Changes(database, newClient);
    this.series = new SeriesRepository(database, !pglite);
    this.arrivals = new ArrivalsRepository(database);
    this.feeds = new FeedsRepository(database);
    this.runs = new RunsRepository(database);
    this.workers = new WorkersRepository(database);
    this.monitoring = new MonitoringRepository(database, this.workers);
    this.signals = new SignalsRepository(database, this.changes);
    this.orphanedPauses = new OrphanedPausesRepository(database);
    this.keys = new KeysRepository(database, this.changes);
    this.runHistory = new RunHistoryRepository(database);
    this.variants = new VariantsRepository(database);
    this.events = new EventsRepository(database);
    this.webhooks = new WebhooksRepository(database, this.changes, keys);
    this.deliveries = new DeliveriesRepository(database, keys);
    this.audit = new AuditRepository(database);
    this.tasks = new TasksRepository(database);
    this.backups = new Backups(keys, pglite, newClient);
    this.workspaces = new WorkspacesRepository(database);
  }

  /** The caller must hold the folder's lock, which PGlite does not take. Without a folder, the store is in memory. */
  static async local(folder?: string): Promise<Store> {
    const [{ openLocalDatabase }, { PrismaPGlite }] = await Promise.all([
      import('./local-database'),
      import('pglite-prisma-adapter'),
    ]);
    const keys = new SecretKeys(process.env.LEADLINE_SECRET_KEY, defaultKeyFile());
    const pglite = await openLocalDatabase(folder);
    const session: Session = { script: (sql) => pglite.exec(sql), query: (sql, values) => pglite.query(sql, values) };
    try {
      await pglite.exec(`${NO_IDLE_LIMIT}; ${SESSION_SETTINGS}`);
      await migrate(session);
      await encryptStoredWebhooks(session, keys);
    } catch (error) {
      await pglite.close();
      throw error;
    }
    const client = new PrismaClient({ adapter: new PrismaPGlite(pglite), transactionOptions: TRANSACTION_OPTIONS });
    return new Store(sharingTransactions(client), keys, pglite);
  }

  /** `prepare` takes the place of the migrations. With `readOnly`, opening changes nothing else either. */
  static async cluster(
    connectionString: string,
    prepare: (session: Session) => Promise<unknown> = migrate,
    { readOnly = false } = {},
  ): Promise<Store> {
    const [{ PrismaPg }, { Connections }] = await Promise.all([import('@prisma/adapter-pg'), import('./connections')]);
    // Processes on several machines would each make a key file of their own.
    const keyFile = isOnThisMachine(connectionString) ? defaultKeyFile() : undefined;
    const keys = new SecretKeys(process.env.LEADLINE_SECRET_KEY, keyFile);
    const connections = new Connections(connectionString);
    const first = new connections.Client();
    const session: Session = { script: (sql) => first.query(sql), query: (sql, values) => first.query(sql, values) };
    try {
      await first.connect().catch((error: unknown) => {
        throw new Refusal(
          `Cannot reach PostgreSQL at ${first.host}:${first.port} (LEADLINE_DATABASE_URL): ${errorMessage(error)}`,
        );
      });
      await prepare(session);
      if (!readOnly) await encryptStoredWebhooks(session, keys);
    } catch (error) {
      connections.close();
      throw error;
    } finally {
      await first.end();
    }
    const adapter = new PrismaPg({ connectionString, Client: connections.Client });
    const client = new PrismaClient({ adapter, transactionOptions: TRANSACTION_OPTIONS });
    return new Store(sharingTransactions(client), keys, undefined, connections);
  }

  /**
   * Commits all that the work writes through the repositories, or none of it. The work must not wait for a job or
   * another process, which can see none of it yet.
   */
  atomically<Result>(work: () => Promise<Result>): Promise<Result> {
    return atomically(this.database, work);
  }

  artifacts<Value>(kind: string): Artifacts<Value> {
    return new Artifacts(this.database, kind);
  }

  async prune(keepDays: number, dryRun = false): Promise<Pruning> {
    const pruning = await prune(this.database, keepDays, dryRun);
    // PGlite has no autovacuum, and would never reuse the space.
    if (!dryRun && Object.values(pruning).some(Boolean)) await afterCommit(async () => this.pglite?.exec('vacuum'));
    return pruning;
  }

  async ping(): Promise<void> {
    await this.database.$queryRaw`select 1`;
  }

  async close(): Promise<void> {
    await this.changes.close();
    await this.database.$disconnect();
    this.connections?.close();
    await this.pglite?.close();
  }
}
