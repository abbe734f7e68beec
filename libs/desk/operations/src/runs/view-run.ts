import { setTimeout } from 'node:timers/promises';
import { inScope, NotFound, type FeedReport, type RunKind, type RunRequest, type RunView } from '@leadline/domain';
import type { Run } from '@leadline/store';
import type { Context } from '../context';

/** How long a run may sit before the lack of a worker is worth saying. */
const PATIENCE_MILLISECONDS = 2000;
const POLL_MILLISECONDS = 50;

type StoreAccess = Pick<Context, 'store'>;

/** Every operator may load the feeds, whatever its scope, since `leadline run` begins with that. */
export function isPlainIngest(request: RunRequest): boolean {
  return request.kind === 'ingest' && !(request.restate || request.publish || request.upload || request.amend);
}

export async function findRun({ store, caller }: Pick<Context, 'store' | 'caller'>, id: string): Promise<Run> {
  const run = await store.runs.find(id);
  const isVisible = ({ strategy, request }: Run): boolean =>
    inScope(caller.scope, strategy?.name ?? null) || (caller.key?.role === 'operator' && isPlainIngest(request));
  if (!run || !isVisible(run)) throw new NotFound(`There is no run ${id}`);
  return run;
}

/** A run as a list shows it, without its result. */
export async function summariseRun(context: StoreAccess, run: Run): Promise<RunView> {
  const { id, request, status, stage, error, createdAt, finishedAt } = run;
  return {
    id,
    request,
    strategy: run.strategy?.name ?? null,
    status,
    stage,
    error,
    createdAt: createdAt.toISOString(),
    finishedAt: finishedAt?.toISOString() ?? null,
    ...(status === 'running' ? await readProgress(context, run) : { progress: Number(status === 'done'), note: null }),
    result: null,
  };
}

/** The caller vouches for the kind, which a stored run's type does not carry. */
export async function viewRun<Kind extends RunKind>(context: StoreAccess, run: Run): Promise<RunView<Kind>> {
  const summary = await summariseRun(context, run);
  const mayHaveReports = run.status === 'failed' && run.request.kind === 'ingest';
  if (run.status !== 'done' && !mayHaveReports) return { ...summary, result: null };
  const outputs = await context.store.runs.readOutputs(run);
  // When a feed fails, the others are still loaded, and the result says how each fared.
  if (mayHaveReports && !(outputs as FeedReport[]).some(({ error }) => error !== undefined))
    return { ...summary, result: null };
  const result = run.request.kind === 'ingest' ? { feeds: outputs } : outputs[0];
  return { ...summary, result: result as RunView<Kind>['result'] };
}

/** Gives the run once it has ended, or as it stands when the time is up. */
export async function waitForRun<Kind extends RunKind>(
  context: Pick<Context, 'store' | 'caller'>,
  started: RunView<Kind>,
  milliseconds: number,
): Promise<RunView<Kind>> {
  let run = started;
  for (const end = Date.now() + milliseconds; run.status === 'running' && Date.now() < end;) {
    await setTimeout(POLL_MILLISECONDS);
    run = await viewRun<Kind>(context, await findRun(context, run.id));
  }
  return run;
}

async function readProgress({ store }: StoreAccess, run: Run): Promise<Pick<RunView, 'progress' | 'note'>> {
  const { share, note } = await store.runs.readProgress(run);
  const isUnserved =
    Date.now() - run.createdAt.getTime() > PATIENCE_MILLISECONDS && (await store.workers.alive(run.stage)).length === 0;
  if (!isUnserved) return { progress: share, note };
  const remedy =
    run.stage === 'ann-trainer-cuda'
      ? 'set LEADLINE_CUDA=gpu where ann-trainer runs'
      : `start one with \`leadline service ${run.stage}\``;
  return { progress: share, note: `waiting for a worker on the ${run.stage} queue; ${remedy}` };
}
