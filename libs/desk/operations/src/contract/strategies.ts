import {
  dateSchema,
  lastRunSchema,
  missingDataSchema,
  pauseSchema,
  reasonSchema,
  signalSchema,
  STRATEGY_STATES,
} from '@leadline/domain';
import { strategySchema, type Strategy } from '@leadline/strategy';
import { z } from 'zod';
import { next, pageQuerySchema } from './fields';
import { operation } from './operation';

export const definitionSchema: z.ZodType<Strategy> = strategySchema.extend({ name: z.string() });

const strategyViewSchema = z
  .object({
    name: z.string(),
    definition: definitionSchema.optional(),
    error: z.string().optional().describe('What is wrong with the file'),
    state: z.enum(STRATEGY_STATES).describe('The first of these that applies'),
    reason: z.string().nullable().describe('Why it is broken, paused, waiting, failed or retracted'),
    signal: signalSchema.nullable().describe('The latest by decision date, even if expired or retracted'),
    previous: signalSchema.nullable().describe('The signal that stood before that one came'),
    changedSincePrevious: z.boolean().nullable().describe('Whether their calls differ. Null without both'),
    nextDecision: dateSchema.nullable(),
    inputs: z.array(z.string()).describe('The series that its decisions read, through any other strategies'),
    reads: z.array(z.string()).describe('The strategies that it reads, each after those that it reads'),
    missing: missingDataSchema.nullable().describe('The series that it needs and the store lacks'),
    expired: z.boolean(),
    pause: pauseSchema.nullable(),
    lastRun: lastRunSchema.nullable().describe('Its last live run that ended, for any date'),
  })
  .meta({ id: 'Strategy' });
export type StrategyView = z.infer<typeof strategyViewSchema>;

const boardSchema = z.object({
  today: dateSchema,
  clockSet: z.boolean().describe('True when `today` is a past day that the server was told to use'),
  strategies: z.array<z.ZodType<StrategyView>>(strategyViewSchema),
  next,
});
export type StrategyBoard = z.infer<typeof boardSchema>;

export const STRATEGY_OPERATIONS = {
  'GET /v1/strategies': operation({
    summary: "Each strategy's definition and state, and the server's date",
    access: 'reader',
    request: pageQuerySchema,
    reply: boardSchema,
  }),
  'POST /v1/strategies/{name}/pause': operation({
    summary: 'Stops a strategy from publishing, and tells subscribers',
    access: 'operator',
    request: reasonSchema,
    reply: pauseSchema,
  }),
  'POST /v1/strategies/{name}/resume': operation({
    summary: 'Ends a pause, and tells subscribers',
    access: 'operator',
    reply: z.object({ wasPaused: z.boolean() }),
  }),
};
