import { backtestTablesSchema, NotFound } from '@leadline/domain';
import type { Handlers } from '../context';
import type { RESEARCH_OPERATIONS } from '../contract/research';
import { parseRequest } from '../parse-request';
import { readCalendar } from '../research/calendar';
import { compareBacktests } from '../research/compare';
import { findBacktest } from '../research/find-backtest';
import { askWhatIf } from '../research/what-if';
import { runOnce } from '../runs/run-once';

/** Long enough to hold the next decision of any monthly strategy. */
const CALENDAR_DAYS = 31;

/** A series' name may hold an equals sign, and a number cannot. */
function parseSupposition(text: string): [series: string, value: number] {
  const at = text.lastIndexOf('=');
  return [text.slice(0, at).trim(), Number(text.slice(at + 1))];
}

export const researchHandlers: Handlers<typeof RESEARCH_OPERATIONS> = {
  'GET /v1/strategies/{name}/whatif': ({ name, asOf, run, set = [] }, context) =>
    askWhatIf(context, name, { asOf, run, set: Object.fromEntries(set.map(parseSupposition)) }),

  async 'GET /v1/backtests/{run}/tables/{table}'({ run, table }, context) {
    const name = parseRequest(backtestTablesSchema.keyof(), table);
    const { name: strategy } = (await findBacktest(context, run)).strategy;
    const failure = `The backtest ${run} could not be exported`;
    const tables = await runOnce(context, { strategy, failure }, { kind: 'tables', backtest: run });
    const reply = 'run' in tables ? tables : tables[name];
    if (!reply) throw new NotFound(`The backtest ${run} made no trades, so it has no ${name} table`);
    return reply;
  },

  'GET /v1/comparison': ({ strategies, against }, context) => compareBacktests(context, strategies, against),

  'GET /v1/calendar': ({ days = CALENDAR_DAYS }, context) => readCalendar(context, days),
};
