import { formatDay, inScope, type Pause } from '@leadline/domain';
import { clockToday } from '@leadline/runtime';
import { audited, requireScope, type Handlers } from '../context';
import type { STRATEGY_OPERATIONS } from '../contract/strategies';
import { requireStrategies, strategyNames } from '../lookups';
import { slicePage } from '../paging';
import { viewStrategies } from '../strategy-state';

export const strategyHandlers: Handlers<typeof STRATEGY_OPERATIONS> = {
  async 'GET /v1/strategies'(query, { store, workspace, settings, caller }) {
    const today = formatDay(clockToday(settings));
    const entries = (await workspace.strategies()).filter(({ name }) => inScope(caller.scope, name));
    const { rows, next } = slicePage(entries, query, ({ name }) => name);
    return {
      today,
      clockSet: settings.clock !== undefined,
      strategies: await viewStrategies({ store, workspace, settings }, rows),
      next,
    };
  },

  async 'POST /v1/strategies/{name}/pause'({ name, reason }, context) {
    requireScope(context.caller, name);
    await requireStrategies(context, [name]);
    const { signals, orphanedPauses } = context.store;
    const present = await strategyNames(context);
    const act = async (): Promise<Pause> => {
      const pause = await signals.pause(name, reason);
      await orphanedPauses.exempt(name, present);
      return pause;
    };
    return audited(context, act, () => ['strategy.pause', name, { reason }]);
  },

  async 'POST /v1/strategies/{name}/resume'({ name }, context) {
    requireScope(context.caller, name);
    const { signals, orphanedPauses } = context.store;
    const present = await strategyNames(context);
    const act = async (): Promise<boolean> => {
      const resumed = await signals.resume(name);
      return (present.includes(name) && (await orphanedPauses.release(name, present))) || resumed;
    };
    const wasPaused = await audited(context, act, (done) => (done ? ['strategy.resume', name] : undefined));
    if (!wasPaused) await requireStrategies(context, [name]);
    return { wasPaused };
  },
};
