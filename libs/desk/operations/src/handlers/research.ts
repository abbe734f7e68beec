import type { Handlers } from '../context';
import type { RESEARCH_OPERATIONS } from '../contract/research';
import { readCalendar } from '../research/calendar';
import { compareBacktests } from '../research/compare';

/** Long enough to hold the next decision of any monthly strategy. */
const CALENDAR_DAYS = 31;

export const researchHandlers: Handlers<typeof RESEARCH_OPERATIONS> = {
  'GET /v1/comparison': ({ strategies, against }, context) => compareBacktests(context, strategies, against),

  'GET /v1/calendar': ({ days = CALENDAR_DAYS }, context) => readCalendar(context, days),
};
