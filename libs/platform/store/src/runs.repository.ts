import { randomUUID } from 'node:crypto';
import {
  STAGES,
  type Day,
  type RunKind,
  type RunRequest,
  type RunStatus,
  type Scope,
  type SeriesInfo,
  type Stage,
} from '@leadline/domain';
import type { Strategy } from '@leadline/strategy';
import { idleLimit, json, type Connection, type Database } from './database';
import type { Run as RunRow } from './generated/client';

/** All that a run's decisions depend on, besides the strategy. */
export interface Pin {
  ledger: number;
  series: SeriesInfo[];
  assets: string[];
  /** The last decision date. */
  to: Day;
  /** Where only the latest decisions are wanted: refits that end before this day are left out. */
  from?: Day;
  /** Keeps the run's work apart from the cache. */
  salt?: string;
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
  stage: Stage;
  payload: unknown;
}

export interface TaskResult {
  output?: unknown;
  /** The later stages' work, from the task that plans it. */
  plan?: { pin: Pin; tasks: NewTask[] };
}

export interface StageProgress {
  share: number;
  note: string | null;
}

function runOf({ id, request, definition, pin, status, stage, error, createdAt, finishedAt }: RunRow): Run {
  return { id, request, strategy: definition, pin, status, stage, error, createdAt, finishedAt } as Run;
}

export class RunsRepository {
  constructor(private readonly database: Database) {}

  /** Every run begins at ingestion, with one task for each payload. */
  async create(request: RunRequest, strategy: Strategy | null, payloads: unknown[]): Promise<Run> {
    const ending = payloads.length === 0 ? { status: 'done', finishedAt: new Date() } : { status: 'running' };
    const tasks = payloads.map((payload, index) => ({ stage: STAGES[0], index, payload: json(payload) }));
    const definition = strategy ? { strategy: strategy.name, definition: json(strategy) } : {};
    const data = {
      id: randomUUID(),
      kind: request.kind,
      request,
      ...definition,
      ...ending,
      stage: STAGES[0],
      tasks: { createMany: { data: tasks } },
    };
    return runOf(await this.database.run.create({ data }));
  }

  async find(id: string): Promise<Run | undefined> {
    const row = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(id)
      ? await this.database.run.findUnique({ where: { id } })
      : null;
    return row ? runOf(row) : undefined;
  }

  /** Newest first, after the run whose id is the cursor. */
  async recent(limit: number, cursor?: string, scope: Scope = null, kind?: string): Promise<Run[]> {
    const rows = await this.database.run.findMany({
      where: { strategy: scope ? { in: scope } : undefined, kind },
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
      take: limit,
      ...(cursor === undefined ? {} : { cursor: { id: cursor }, skip: 1 }),
    });
    return rows.map(runOf);
  }

  async progressOf({ id, stage }: Run): Promise<StageProgress> {
    const [progress] = await this.database.$queryRaw<StageProgress[]>`
      select coalesce(avg(progress), 0) as share,
        min(note) filter (where finished_at is null) as note
      from task where run_id = ${id}::uuid and stage = ${stage}`;
    return progress;
  }

  /** What the tasks of the run's last stage returned. */
  async outputsOf({ id, stage }: Run): Promise<unknown[]> {
    const tasks = await this.database.task.findMany({
      where: { runId: id, stage },
      orderBy: { index: 'asc' },
      select: { output: true },
    });
    return tasks.map(({ output }) => output);
  }

  /** Unfinished tasks whose stage is open, in one run or on one stage. */
  openTasks(
    { runId, stage }: { runId?: string; stage?: Stage },
    connection: Connection = this.database,
  ): Promise<OpenTask[]> {
    return connection.$queryRaw<OpenTask[]>`
      select run.id::text as "runId", run.stage, task.index, run.kind, task.deaths
      from run join task on task.run_id = run.id and task.stage = run.stage
      where run.status = 'running' and task.finished_at is null
        and (${runId ?? null}::uuid is null or run.id = ${runId ?? null}::uuid)
        and (${stage ?? null}::text is null or run.stage = ${stage ?? null}::text)
      order by run.created_at, task.index`;
  }

  /** The last task of a stage to finish opens the next one, whose tasks are returned. */
  finish({ runId, stage: own, index }: TaskRef, { output, plan }: TaskResult): Promise<OpenTask[]> {
    const ref = { runId, stage: own, index };
    return this.database.$transaction(async (transaction) => {
      const locked = await transaction.$queryRaw<
        unknown[]
      >`select ${idleLimit('run')} from run where id = ${runId}::uuid and status = 'running' for update`;
      if (locked.length === 0) return [];
      const data = { finishedAt: new Date(), progress: 1, output: json(output) };
      if ((await transaction.task.updateMany({ where: { ...ref, finishedAt: null }, data })).count === 0) return [];
      if (plan)
        await transaction.task.createMany({
          data: plan.tasks.map(({ stage, payload }, index) => ({ runId, stage, index, payload: json(payload) })),
        });

      const unfinished = await transaction.$queryRaw<
        { stage: string }[]
      >`select distinct stage from task where run_id = ${runId}::uuid and finished_at is null`;
      const stage = STAGES.find((candidate) => unfinished.some((task) => task.stage === candidate));
      if (stage === ref.stage) return [];
      const step = stage ? { stage } : { status: 'done', finishedAt: new Date() };
      await transaction.run.updateMany({ where: { id: runId }, data: { ...step, pin: json(plan?.pin) } });
      return stage ? this.openTasks({ runId }, transaction) : [];
    });
  }

  /** Does nothing to a run that has ended already. */
  async end(id: string, status: Exclude<RunStatus, 'running' | 'done'>, error: string): Promise<void> {
    await this.database.run.updateMany({
      where: { id, status: 'running' },
      data: { status, error, finishedAt: new Date() },
    });
  }
}
