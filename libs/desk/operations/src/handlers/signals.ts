import { inScope, type RunView, type Scope, type Signal } from '@leadline/domain';
import { audited, narrowScope, type Context, type Handlers } from '../context';
import type { SIGNAL_OPERATIONS } from '../contract/signals';
import { findSignal, strategyNames } from '../lookups';
import { RunFailed } from '../refusals';
import { startRun } from '../runs/start-run';
import { findRun, viewRun, waitForRun } from '../runs/view-run';

const EXPLANATION_WAIT_MILLISECONDS = 10_000;
/** A failure is served for this long, so that readers cannot start runs without end. */
const EXPLANATION_RETRY_MILLISECONDS = 60_000;

/** By the run that published the signal. Readers who ask at the same time share one explanation. */
const awaitedExplanations = new Map<string, Promise<RunView<'explain'>>>();

/** Explains each signal once. The run's stored result answers from then on. */
async function explain(context: Context, { strategy, id }: Signal): Promise<RunView<'explain'>> {
  const earlierId = await context.store.runHistory.explanationOf(strategy, id);
  const earlier = earlierId === undefined ? undefined : await findRun(context, earlierId);
  const isOldFailure =
    Boolean(earlier?.error) && Date.now() - Number(earlier?.finishedAt) > EXPLANATION_RETRY_MILLISECONDS;
  const run =
    earlier && !isOldFailure
      ? await viewRun<'explain'>(context, earlier)
      : await startRun(context, { kind: 'explain', signal: id });
  return waitForRun(context, run, EXPLANATION_WAIT_MILLISECONDS);
}

/** A deleted strategy has no latest signal. Null for a cluster that has been sent no workspace, and so cannot tell. */
async function presentStrategies(context: Context): Promise<Scope> {
  const names = await strategyNames(context);
  return names.length === 0 && !context.workspace.trusted && (await context.store.workspaces.latestNumber()) === 0
    ? null
    : names;
}

export const signalHandlers: Handlers<typeof SIGNAL_OPERATIONS> = {
  'GET /v1/signals': (query, { store, caller }) => store.signals.page(query, narrowScope(caller, query.strategy)),

  async 'GET /v1/signals/latest'({ strategy }, context) {
    const scope = narrowScope(context.caller, strategy);
    const [signals, present] = await Promise.all([context.store.signals.latest(strategy), presentStrategies(context)]);
    return {
      signals: signals.filter((signal) => inScope(scope, signal.strategy) && inScope(present, signal.strategy)),
    };
  },

  'GET /v1/signals/{id}': ({ id }, context) => findSignal(context, id),

  async 'GET /v1/signals/{id}/explanation'({ id }, context) {
    const signal = await findSignal(context, id);
    const key = signal.lineage.run;
    const awaited =
      awaitedExplanations.get(key) ?? explain(context, signal).finally(() => awaitedExplanations.delete(key));
    awaitedExplanations.set(key, awaited);
    const run = await awaited;
    if (run.error !== null) throw new RunFailed(`Signal ${id} could not be explained: ${run.error}`);
    return run.result ?? { run: run.id };
  },

  async 'POST /v1/signals/{id}/retract'({ id, reason }, context) {
    await findSignal(context, id);
    return audited(
      context,
      () => context.store.signals.retract(id, reason),
      (signal) => ['signal.retract', id, { reason }],
    );
  },
};
