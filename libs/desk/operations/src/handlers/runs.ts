import { cutPage, Refusal, type RunRequest, type RunView } from '@leadline/domain';
import { audited, narrowScope, requireScope, type Context, type Handlers } from '../context';
import type { RUN_OPERATIONS } from '../contract/runs';
import { startRun } from '../runs/start-run';
import { findRun, isPlainIngest, summariseRun, viewRun } from '../runs/view-run';

const RECENT_RUNS = 50;

/** The strategy that a run would be of. Null for a load, and for a signal or backtest that does not exist. */
async function requestedStrategy({ store }: Context, request: RunRequest): Promise<string | null> {
  if ('strategy' in request) return request.strategy;
  if ('signal' in request) return (await store.signals.find(request.signal))?.strategy ?? null;
  return 'backtest' in request ? ((await store.runs.find(request.backtest))?.strategy?.name ?? null) : null;
}

async function startIfAllowed(request: RunRequest, context: Context): Promise<RunView> {
  if (context.caller.scope && !isPlainIngest(request))
    requireScope(context.caller, await requestedStrategy(context, request));
  return startRun(context, request);
}

export const runHandlers: Handlers<typeof RUN_OPERATIONS> = {
  async 'GET /v1/runs'({ strategy, kind, limit = RECENT_RUNS, cursor }, { store, caller }) {
    const found = await store.runs.recent(limit + 1, cursor, narrowScope(caller, strategy), kind);
    const { rows, next } = cutPage(found, limit, ({ id }) => id);
    return { runs: await Promise.all(rows.map((run) => summariseRun({ store }, run))), next };
  },

  'POST /v1/runs': startIfAllowed,

  async 'GET /v1/runs/{id}'({ id }, context) {
    const run = await findRun(context, id);
    // A trained model is for operators only.
    const isWithheld = run.request.kind === 'export' && context.caller.key?.role === 'reader';
    return isWithheld ? summariseRun(context, run) : viewRun(context, run);
  },

  async 'POST /v1/runs/{id}/cancel'({ id }, context) {
    requireScope(context.caller, (await findRun(context, id)).strategy?.name ?? null);
    await audited(
      context,
      () => context.store.runs.end(id, 'cancelled', 'the run was cancelled'),
      () => ['run.cancel', id],
    );
    return viewRun(context, await findRun(context, id));
  },

  async 'POST /v1/runs/{id}/retry'({ id }, context) {
    const { status, request } = await findRun(context, id);
    if (status === 'running') throw new Refusal(`Run ${id} is still running`);
    return startIfAllowed(request, context);
  },
};
