import { STAGES, type QueueView, type TaskView } from '@leadline/domain';
import type { Database } from './database';
import { Prisma } from './generated/client';
import { HEARTBEAT_MILLISECONDS, type WorkersRepository } from './workers.repository';

export interface ServerFacts {
  version: string;
  isReplica: boolean;
  /** Whether a commit is on disk before it is acknowledged. */
  isDurable: boolean;
  connections: number;
  maxConnections: number;
}

export interface DeliveryBacklog {
  webhook: string;
  disabled: boolean;
  /** Not tried yet. */
  waiting: number;
  retrying: number;
  /** Given up on. */
  failed: number;
}

/** A task whose worker has died is waiting again. */
const OPEN_TASKS = Prisma.sql`
  select run.id as run, run.kind, run.strategy, run.created_at, task.stage, opened_at, index, attempts, progress,
    worker.id as worker
  from run join task on task.run_id = run.id
  left join worker on worker.stage = task.stage and worker.id = task.worker
    and worker.seen_at > now() - ${3 * HEARTBEAT_MILLISECONDS}::int * interval '1 millisecond'
  where run.status = 'running' and opened_at is not null and task.finished_at is null`;

/** What operators watch. Queues are counted from the tasks, since Redis only wakes workers and may forget. */
export class MonitoringRepository {
  constructor(
    private readonly database: Database,
    private readonly workers: WorkersRepository,
  ) {}

  async queues(): Promise<QueueView[]> {
    const depths = await this.database.$queryRaw<Omit<QueueView, 'workers'>[]>`
      select stage, (count(*) - count(worker))::int as waiting, count(worker)::int as active,
        greatest(0, extract(epoch from now() - min(opened_at) filter (where worker is null)))::float8 as "waitSeconds"
      from (${OPEN_TASKS}) tasks group by stage`;
    return Promise.all(
      STAGES.map(async (stage) => ({
        ...(depths.find((depth) => depth.stage === stage) ?? { stage, waiting: 0, active: 0, waitSeconds: 0 }),
        workers: await this.workers.alive(stage),
      })),
    );
  }

  tasks(limit: number): Promise<TaskView[]> {
    return this.database.$queryRaw`
      select run::text, kind, strategy, stage, index, attempts, progress, worker from (${OPEN_TASKS}) tasks
      order by worker is null, created_at, index limit ${limit}`;
  }

  deliveries(): Promise<DeliveryBacklog[]> {
    return this.database.$queryRaw`
      select id as webhook, disabled,
        count(*) filter (where status = 'pending' and failures = 0)::int as waiting,
        count(*) filter (where status = 'pending' and failures > 0)::int as retrying,
        count(*) filter (where status = 'failed')::int as failed
      from webhook left join delivery on webhook_id = id and status in ('pending', 'failed')
      group by id`;
  }

  async server(): Promise<ServerFacts> {
    const [facts] = await this.database.$queryRaw<ServerFacts[]>`
      select split_part(current_setting('server_version'), ' ', 1) as version, pg_is_in_recovery() as "isReplica",
        current_setting('fsync') = 'on' and current_setting('synchronous_commit') <> 'off' as "isDurable",
        (select sum(numbackends) from pg_stat_database)::int as connections,
        current_setting('max_connections')::int as "maxConnections"`;
    return facts;
  }
}
