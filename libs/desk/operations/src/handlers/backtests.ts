import { differencesBetween, NotFound } from '@leadline/domain';
import { narrowScope, requireScope, type Handlers } from '../context';
import type { BACKTEST_OPERATIONS } from '../contract/backtests';
import { readAudit, startAudit } from '../research/audit';
import { findBacktest } from '../research/find-backtest';

export const backtestHandlers: Handlers<typeof BACKTEST_OPERATIONS> = {
  async 'GET /v1/strategies/{name}/backtest'({ name }, context) {
    const { store, workspace, caller } = context;
    requireScope(caller, name);
    const id = await store.runHistory.lastFullBacktest(name);
    if (id === undefined)
      throw new NotFound(`There is no full backtest of ${name}. \`leadline backtest ${name}\` makes one`);
    const { strategy, finishedAt, result } = await findBacktest(context, id);
    const current = (await workspace.strategies()).find((entry) => entry.name === name)?.definition;
    return { ...result, run: id, finishedAt, outdated: differencesBetween(strategy, current).length > 0 };
  },

  'GET /v1/backtests': ({ strategy, ...query }, { store, caller }) =>
    store.runHistory.backtests(query, narrowScope(caller, strategy)),

  'POST /v1/backtests/{run}/audit': async ({ run, dates }, context) =>
    startAudit(context, await findBacktest(context, run), dates),

  'GET /v1/backtests/{run}/audit': async ({ run }, context) => readAudit(context, await findBacktest(context, run)),
};
