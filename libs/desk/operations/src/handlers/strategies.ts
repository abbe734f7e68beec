import { formatDay, inScope } from '@leadline/domain';
import { todayOf } from '@leadline/runtime';
import { recordAction, requireScope, type Handlers } from '../context';
import type { STRATEGY_OPERATIONS } from '../contract/strategies';
import { requireStrategies } from '../lookups';
import { slicePage } from '../paging';
import { strategyViews } from '../strategy-state';

export const strategyHandlers: Handlers<typeof STRATEGY_OPERATIONS> = {
  async 'GET /v1/strategies'(query, { store, workspace, settings, caller }) {
    const today = formatDay(todayOf(settings));
    const entries = (await workspace.strategies()).filter(({ name }) => inScope(caller.scope, name));
    const { rows, next } = slicePage(entries, query, ({ name }) => name);
    return { today, clockSet: settings.clock !== undefined, strategies: await strategyViews(store, rows, today), next };
  },

  async 'POST /v1/strategies/{name}/pause'({ name, reason }, context) {
    requireScope(context.caller, name);
    await requireStrategies(context, [name]);
    const pause = await context.store.signals.pause(name, reason);
    await recordAction(context, 'strategy.pause', name, { reason });
    return pause;
  },

  async 'POST /v1/strategies/{name}/resume'({ name }, context) {
    requireScope(context.caller, name);
    const wasPaused = await context.store.signals.resume(name);
    await (wasPaused ? recordAction(context, 'strategy.resume', name) : requireStrategies(context, [name]));
    return { wasPaused };
  },
};
