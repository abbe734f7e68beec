import { inScope, type Scope } from '@leadline/domain';
import { audited, narrowScope, type Context, type Handlers } from '../context';
import type { SIGNAL_OPERATIONS } from '../contract/signals';
import { findSignal, strategyNames } from '../lookups';
import { runOnce } from '../runs/run-once';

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
    const { strategy } = await findSignal(context, id);
    return runOnce(
      context,
      { strategy, failure: `Signal ${id} could not be explained` },
      { kind: 'explain', signal: id },
    );
  },

  async 'POST /v1/signals/{id}/retract'({ id, reason }, context) {
    await findSignal(context, id);
    return audited(
      context,
      () => context.store.signals.retract(id, reason),
      () => ['signal.retract', id, { reason }],
    );
  },
};
