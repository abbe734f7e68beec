// The client's published types come from this folder, so no type in it may name the store or another server library.
import { BACKTEST_OPERATIONS } from './backtests';
import { FEED_OPERATIONS } from './feeds';
import { KEY_OPERATIONS } from './keys';
import type { ReplyIn, RequestIn } from './operation';
import { RESEARCH_OPERATIONS } from './research';
import { RUN_OPERATIONS } from './runs';
import { SERIES_OPERATIONS } from './series';
import { SIGNAL_OPERATIONS } from './signals';
import { STRATEGY_OPERATIONS } from './strategies';
import { UPKEEP_OPERATIONS } from './upkeep';
import { WEBHOOK_OPERATIONS } from './webhooks';

type Operations = typeof SIGNAL_OPERATIONS &
  typeof STRATEGY_OPERATIONS &
  typeof BACKTEST_OPERATIONS &
  typeof RESEARCH_OPERATIONS &
  typeof SERIES_OPERATIONS &
  typeof FEED_OPERATIONS &
  typeof RUN_OPERATIONS &
  typeof KEY_OPERATIONS &
  typeof WEBHOOK_OPERATIONS &
  typeof UPKEEP_OPERATIONS;

/** Everything that a user can ask for, by route. The API tries the routes in this order. */
export const OPERATIONS: Operations = {
  ...SIGNAL_OPERATIONS,
  ...STRATEGY_OPERATIONS,
  ...BACKTEST_OPERATIONS,
  ...RESEARCH_OPERATIONS,
  ...SERIES_OPERATIONS,
  ...FEED_OPERATIONS,
  ...RUN_OPERATIONS,
  ...KEY_OPERATIONS,
  ...WEBHOOK_OPERATIONS,
  ...UPKEEP_OPERATIONS,
};

export type Route = keyof Operations;
export type RouteRequest<Name extends Route> = RequestIn<Operations, Name>;
export type RouteReply<Name extends Route> = ReplyIn<Operations, Name>;

export type { Audit, Search } from './backtests';
export type { Calendar, Comparison, PairedTest, Trial } from './research';
export type { StrategyBoard, StrategyView } from './strategies';
export type { Strategy } from '@leadline/strategy';
