import { NotFound } from '@leadline/domain';
import { narrowScope, requireScope, type Handlers } from '../context';
import type { BACKTEST_OPERATIONS } from '../contract/backtests';
import { readAudit, startAudit } from '../research/audit';
import { findBacktest } from '../research/find-backtest';
import { findLastSearch } from '../research/last-search';
import { findChangesSince } from '../research/outdated';
import { listRecentDecisions } from '../research/recent-decisions';

export const backtestHandlers: Handlers<typeof BACKTEST_OPERATIONS> = {
  async 'GET /v1/strategies/{name}/backtest'({ name }, context) {
    const { store, caller } = context;
    requireScope(caller, name);
    const id = await store.runHistory.lastFullBacktest(name);
    if (id === undefined)
      throw new NotFound(`There is no full backtest of ${name}. \`leadline backtest ${name}\` makes one`);
    const backtest = await findBacktest(context, id);
    return {
      ...backtest.result,
      run: id,
      finishedAt: backtest.finishedAt,
      ...(await findChangesSince(context, backtest)),
    };
  },

  async 'GET /v1/strategies/{name}/recent'({ name }, context) {
    requireScope(context.caller, name);
    return { decisions: await listRecentDecisions(context, name) };
  },

  async 'GET /v1/strategies/{name}/search'({ name }, context) {
    requireScope(context.caller, name);
    return { search: await findLastSearch(context, name) };
  },

  'GET /v1/backtests': ({ strategy, ...query }, { store, caller }) =>
    store.runHistory.backtests(query, narrowScope(caller, strategy)),

  'POST /v1/backtests/{run}/audit': async ({ run, dates }, context) =>
    startAudit(context, await findBacktest(context, run), dates),

  'GET /v1/backtests/{run}/audit': async ({ run }, context) => readAudit(context, await findBacktest(context, run)),
};
