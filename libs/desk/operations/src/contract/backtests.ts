import {
  backtestSummarySchema,
  dateSchema,
  decisionSchema,
  exhibitSchema,
  runStatusSchema,
  storedBacktestSchema,
  toTable,
} from '@leadline/domain';
import { z } from 'zod';
import { next, runPageQuerySchema } from './fields';
import { operation } from './operation';

const auditSchema = z
  .object({
    strategy: z.string(),
    backtest: z.string().describe('The run that is audited'),
    simulated: z.boolean(),
    ok: z
      .boolean()
      .nullable()
      .describe('False once a decision differs, and true once all are the same. Otherwise null'),
    checks: z.array(
      z.object({
        asOf: dateSchema,
        run: z.string().describe('The run that decides this date again, with all later data scrambled'),
        status: runStatusSchema,
        error: z.string().nullable(),
        ok: z.boolean().nullable().describe('Null unless the run is done'),
        differences: z.array(z.string()),
      }),
    ),
  })
  .meta({ id: 'Audit' });
export type Audit = z.infer<typeof auditSchema>;

const searchSchema = z.object({
  run: z.string(),
  createdAt: z.iso.datetime(),
  peeks: z.boolean().describe("True for a study's protocol, which reads the future"),
  simulated: z.boolean(),
  trials: exhibitSchema,
});
export type Search = z.infer<typeof searchSchema>;

export const BACKTEST_OPERATIONS = {
  'GET /v1/strategies/{name}/backtest': operation({
    summary: "The strategy's last finished full backtest. In CSV, its decisions",
    access: 'reader',
    reply: storedBacktestSchema,
    csv: ({ decisions, simulated }) =>
      toTable(
        decisions.map((row) => ({ ...row, simulated })),
        ['asOf'],
      ),
  }),
  'GET /v1/strategies/{name}/recent': operation({
    summary: "The strategy's last 60 decisions, oldest first: as published, and otherwise from its last full backtest",
    access: 'reader',
    reply: z.object({ decisions: z.array(decisionSchema) }),
  }),
  'GET /v1/strategies/{name}/search': operation({
    summary: 'The candidates that the last `backtest --search` compared, or else the last study',
    access: 'reader',
    reply: z.object({ search: searchSchema.nullable() }),
  }),
  'GET /v1/backtests': operation({
    summary: 'The scores of finished backtests, newest first',
    access: 'reader',
    request: runPageQuerySchema,
    reply: z.object({ backtests: z.array(backtestSummarySchema), next }),
  }),
  'POST /v1/backtests/{run}/audit': operation({
    summary: 'Starts deciding some dates of a finished backtest again, with no cache and all later data scrambled',
    access: 'operator',
    request: z.strictObject({ dates: z.int().min(1).max(1000).optional().describe('How many to sample (5)') }),
    reply: auditSchema,
    creates: true,
  }),
  'GET /v1/backtests/{run}/audit': operation({
    summary: 'Whether the audited decisions of a backtest came out the same',
    access: 'reader',
    reply: auditSchema,
  }),
};
