import { WAIT_FOR_DISK, type Database } from './database';
import { Prisma } from './generated/client';
import type { TaskRef } from './runs.repository';

/** One worker's hold on a task. */
export interface Claim extends TaskRef {
  attempt: number;
  job: string;
  payload: unknown;
  deaths: number;
  failures: number;
  /** The memory of the last holder's process, when it last reported. */
  megabytes: number | null;
}

export interface Report {
  progress: number;
  note: string | null;
  megabytes: number;
}

function isOpen({ runId, stage, index }: TaskRef): Prisma.Sql {
  return Prisma.sql`
    run_id = ${runId}::uuid and stage = ${stage} and index = ${index} and opened_at is not null and finished_at is null
    and exists (select from run where id = run_id and status = 'running')`;
}

/** Who holds each task. It goes by the database's clock, and by no lock that Redis could forget. */
export class TasksRepository {
  constructor(private readonly database: Database) {}

  /** Gives nothing for a task that is not open, or whose holder has reported within the lease. A silent one has died. */
  async claim(ref: TaskRef, worker: string, leaseSeconds: number): Promise<Claim | undefined> {
    // It is on disk before the work starts, or a job that kills its process at once would never be counted.
    const claims = await this.database.$queryRaw<Claim[]>`
      update task set attempts = attempts + 1, deaths = deaths + (reported_at is not null)::int,
        worker = ${worker}, started_at = now(), reported_at = now()
      where ${isOpen(ref)} and (reported_at is null or ${leaseSeconds}::float8 = 0
        or reported_at < now() - make_interval(secs => ${leaseSeconds}::float8))
      returning run_id::text as "runId", stage, index, attempts as attempt, job, payload, deaths, failures, megabytes,
        ${WAIT_FOR_DISK}`;
    return claims.at(0);
  }

  /** Renews the lease. False once the work is no longer wanted. */
  async report(claim: Claim, { progress, note, megabytes }: Report): Promise<boolean> {
    const renewed = await this.database.$executeRaw`
      update task set progress = ${progress}, note = ${note}, megabytes = ${megabytes}, reported_at = now(),
        deaths = case when ${progress} > furthest then 0 else deaths end, furthest = greatest(furthest, ${progress})
      where ${isOpen(claim)} and attempts = ${claim.attempt} and reported_at is not null`;
    // A worker that has been overtaken goes on, or two slow ones could stop each other for ever.
    return renewed > 0 || this.isWanted(claim);
  }

  async isWanted(ref: TaskRef): Promise<boolean> {
    return (await this.database.$queryRaw<unknown[]>`select 1 from task where ${isOpen(ref)}`).length > 0;
  }

  /** Hands the task back. If another worker took it over, believing this one dead, that death no longer counts. */
  async release(claim: Claim, hasFailed: boolean): Promise<void> {
    const isHolder = Prisma.sql`attempts = ${claim.attempt}`;
    await this.database.$executeRaw`
      update task set failures = greatest(failures, ${claim.failures + Number(hasFailed)}),
        reported_at = case when ${isHolder} then null else reported_at end,
        worker = case when ${isHolder} then null else worker end,
        deaths = case when ${isHolder} then deaths else greatest(0, deaths - 1) end
      where ${isOpen(claim)}`;
  }
}
