import { randomUUID } from 'node:crypto';
import type { Day, FeedReport, RunKind, RunRequest, RunStatus, Scope, SeriesInfo, Stage } from '@leadline/domain';
import type { ResolvedStrategy, Strategy } from '@leadline/strategy';
import { idleLimit, json, type Connection, type Database } from './database';
import type { Prisma, Run as RunRow } from './generated/client';
import { decodeOutput, encodeOutput } from './task-output';

/** All that a run's decisions depend on, besides the strategy. */
export interface Pin {
  ledger: number;
  series: SeriesInfo[];
  assets: string[];
  /** The last decision date. */
  to: Day;
  /** Where only the latest decisions are wanted: refits that end before this day are left out. */
  from?: Day;
  /** Whose cutoffs and signals date the values that have an arrival. Absent on runs from before arrivals were kept. */
  calendar?: { strategy: string; decide: Strategy['decide']; lastSignal: number; readers?: string[] };
  /** Corrections of this decision date and later ones are left where they came, so that the date's own row is made. */
  correctedBefore?: Day;
  /** Keeps the run's work apart from the cache. */
  salt?: string;
  /** Models that are not fitted afresh. The last refit takes those that a signal stored under `key`. */
  stored?: { key: string; models: string[] };
  /** The other strategies that it reads. Their series are among `series`. */
  upstream?: {
    reads: NonNullable<ResolvedStrategy['reads']>;
    strategies: ResolvedStrategy[];
    /** The last day of their series. */
    until: Day;
    /** The feeds' `revised` settings, by series. */
    revised: Partial<Record<string, boolean>>;
    /** Names their series in the cache. */
    key: string;
  };
  /** For an audit: everything later than this day is replaced by noise. */
  scrambleAfter?: Day;
}

export interface Run {
  id: string;
  request: RunRequest;
  strategy: Strategy | null;
  pin: Pin | null;
  status: RunStatus;
  stage: Stage;
  error: string | null;
  createdAt: Date;
  finishedAt: Date | null;
}

export interface TaskRef {
  runId: string;
  stage: Stage;
  index: number;
}

export interface OpenTask extends TaskRef {
  kind: RunKind;
  deaths: number;
}

export interface NewTask {
  job: string;
  stage: Stage;
  payload: unknown;
  /** The positions, in the same list, of the tasks that must finish first. */
  waitsFor: number[];
}

export interface TaskResult {
  output?: unknown;
  /** The rest of the run's work, from the task that plans it. */
  plan?: { pin: Pin; tasks: NewTask[] };
}

export interface StageProgress {
  share: number;
  note: string | null;
}

function toRun({ id, request, definition, pin, status, stage, error, createdAt, finishedAt }: RunRow): Run {
  return { id, request, strategy: definition, pin, status, stage, error, createdAt, finishedAt } as Run;
}

function taskRows(tasks: NewTask[], firstIndex: number): Prisma.TaskCreateManyRunInput[] {
  return tasks.map(({ job, stage, payload, waitsFor }, position) => ({
    job,
    stage,
    index: firstIndex + position,
    payload: json(payload),
    waitsFor: waitsFor.map((other) => firstIndex + other),
    openedAt: waitsFor.length === 0 ? new Date() : null,
  }));
}

export class RunsRepository {
  constructor(private readonly database: Database) {}

  async create(request: RunRequest, strategy: Strategy | null, tasks: NewTask[]): Promise<Run> {
    const ending = tasks.length === 0 ? { status: 'done', finishedAt: new Date() } : { status: 'running' };
    const definition = strategy ? { strategy: strategy.name, definition: json(strategy) } : {};
    const data = {
      id: randomUUID(),
      kind: request.kind,
      request,
      ...definition,
      ...ending,
      stage: tasks.at(0)?.stage ?? 'ingestion',
      tasks: { createMany: { data: taskRows(tasks, 0) } },
    };
    return toRun(await this.database.run.create({ data }));
  }

  async find(id: string): Promise<Run | undefined> {
    const row = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(id)
      ? await this.database.run.findUnique({ where: { id } })
      : null;
    return row ? toRun(row) : undefined;
  }

  /** Newest first, after the run whose id is the cursor. */
  async recent(limit: number, cursor?: string, scope: Scope = null, kind?: string): Promise<Run[]> {
    const rows = await this.database.run.findMany({
      where: { strategy: scope ? { in: scope } : undefined, kind },
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
      take: limit,
      ...(cursor === undefined ? {} : { cursor: { id: cursor }, skip: 1 }),
    });
    return rows.map(toRun);
  }

  async readProgress({ id, stage }: Run): Promise<StageProgress> {
    const [progress] = await this.database.$queryRaw<StageProgress[]>`
      select coalesce(avg(progress), 0) as share,
        min(note) filter (where finished_at is null) as note
      from task where run_id = ${id}::uuid and stage = ${stage}`;
    return progress;
  }

  /** What the run's last tasks returned. Earlier ones leave their work in the cache, and return nothing. */
  async readOutputs({ id }: Pick<Run, 'id'>, connection: Connection = this.database): Promise<unknown[]> {
    const tasks = await connection.$queryRaw<{ output: string }[]>`
      select output::text from task where run_id = ${id}::uuid and output is not null order by index`;
    return tasks.map(({ output }) => decodeOutput(output));
  }

  /** Unfinished tasks that wait for no other, in one run or on one stage. */
  openTasks(
    { runId, stage }: { runId?: string; stage?: Stage },
    connection: Connection = this.database,
  ): Promise<OpenTask[]> {
    return connection.$queryRaw<OpenTask[]>`
      select run.id::text as "runId", task.stage, task.index, run.kind, task.deaths
      from run join task on task.run_id = run.id
      where run.status = 'running' and task.opened_at is not null and task.finished_at is null
        and (${runId ?? null}::uuid is null or run.id = ${runId ?? null}::uuid)
        and (${stage ?? null}::text is null or task.stage = ${stage ?? null}::text)
      order by run.created_at, task.index`;
  }

  /** Records a task's result, and returns the tasks that this opens. Each opens once, however the results race or repeat. */
  finish({ runId, stage, index }: TaskRef, { output, plan }: TaskResult): Promise<OpenTask[]> {
    const encoded = encodeOutput(output);
    return this.database.$transaction(async (transaction) => {
      const locked = await transaction.$queryRaw<{ request: RunRequest }[]>`
        select request, ${idleLimit('run')} from run where id = ${runId}::uuid and status = 'running' for update`;
      if (locked.length === 0) return [];
      const finished = await transaction.$executeRaw`
        update task set finished_at = ${new Date()}, progress = 1,
          output = ${encoded}::text::json
        where run_id = ${runId}::uuid and stage = ${stage} and index = ${index} and finished_at is null`;
      if (finished === 0) return [];
      if (plan)
        await transaction.task.createMany({ data: taskRows(plan.tasks, index + 1).map((row) => ({ ...row, runId })) });
      const opened = await transaction.$queryRaw<{ index: number }[]>`
        update task set opened_at = now()
        where run_id = ${runId}::uuid and ${index}::int = any(waits_for) and not exists (
          select from task earlier
          where earlier.run_id = task.run_id and earlier.index = any(task.waits_for) and earlier.finished_at is null)
        returning index`;

      // A run is said to be at the stage of its first open task.
      const open = await this.openTasks({ runId }, transaction);
      const error = open.length > 0 ? null : await this.findFailedFeeds(transaction, runId, locked[0].request);
      const ending = { stage, status: error === null ? 'done' : 'failed', error, finishedAt: new Date() };
      const step = open.length > 0 ? { stage: open[0].stage } : ending;
      await transaction.run.updateMany({ where: { id: runId }, data: { ...step, pin: json(plan?.pin) } });
      return plan ? open : open.filter((task) => opened.some(({ index }) => index === task.index));
    });
  }

  /** A feed that fails holds up no other, so a load is known to have failed only once all its feeds have reported. */
  private async findFailedFeeds(connection: Connection, id: string, request: RunRequest): Promise<string | null> {
    if (request.kind !== 'ingest') return null;
    const reports = (await this.readOutputs({ id }, connection)) as FeedReport[];
    const causes = reports.flatMap(({ feed, error }) =>
      error === undefined ? [] : request.amend ? error : `feed ${feed} was not loaded: ${error}`,
    );
    return causes.length > 0 ? causes.join('\n') : null;
  }

  /** Does nothing to a run that has ended already. One that has published is too late to cancel. */
  async end(id: string, status: Exclude<RunStatus, 'running' | 'done'>, error: string): Promise<void> {
    await this.database.$transaction(async (transaction) => {
      // Publishing holds this lock too, so the signal is either seen here or never written.
      await transaction.$executeRaw`select ${idleLimit('run')} from run where id = ${id}::uuid for update`;
      await transaction.run.updateMany({
        where: { id, status: 'running', ...(status === 'cancelled' && { signals: { none: {} } }) },
        data: { status, error, finishedAt: new Date() },
      });
    });
  }
}
