import {
  dateSchema,
  lastRunSchema,
  pauseSchema,
  runStateSchema,
  seriesViewSchema,
  signalSchema,
  STRATEGY_STATES,
} from '@leadline/domain';
import { strategySchema } from '@leadline/strategy';
import { z } from 'zod';
import { nextSchema } from './paging';

export {
  backtestSummarySchema as backtestSummaryReply,
  explanationSchema as explanationReply,
  feedViewSchema as feedReply,
  seriesSummarySchema as seriesSummaryReply,
  storedBacktestSchema as backtestReply,
} from '@leadline/domain';

export const signalReply = signalSchema.meta({ id: 'Signal' });

const strategyView = z
  .object({
    name: z.string(),
    definition: strategySchema.extend({ name: z.string() }).optional(),
    error: z.string().optional().describe('What is wrong with the file'),
    state: z.enum(STRATEGY_STATES).describe('The first of these that applies'),
    reason: z.string().nullable(),
    signal: signalReply.nullable().describe('The latest by decision date, even if expired or retracted'),
    previous: signalReply.nullable(),
    expired: z.boolean(),
    pause: pauseSchema.nullable(),
    lastRun: lastRunSchema.nullable(),
  })
  .meta({ id: 'Strategy' });

export const boardReply = z.object({
  today: dateSchema,
  clockSet: z.boolean().describe('True when `today` is a past day that the server was told to use'),
  strategies: z.array(strategyView),
  next: nextSchema,
});

export const seriesReply = seriesViewSchema.extend({ next: nextSchema });

export const runReply = runStateSchema
  .extend({ result: z.record(z.string(), z.unknown()).nullable() })
  .meta({ id: 'Run' });
