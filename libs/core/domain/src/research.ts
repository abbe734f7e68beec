import { z } from 'zod';
import { FREQUENCIES } from './calendar';
import { dateSchema } from './scalars';
import { decisionSchema, topicSchema } from './signal';

export const whatIfSchema = z.object({
  strategy: z.string(),
  simulated: z.boolean(),
  topic: topicSchema.optional(),
  before: decisionSchema.describe('On all that was known by the day'),
  after: decisionSchema.describe('With the supposed releases too. It is dated no earlier than their periods begin'),
  releases: z
    .array(
      z.object({
        series: z.string(),
        frequency: z.enum(FREQUENCIES),
        period: dateSchema.describe('The first day of the next period'),
        last: z.number().describe('The value of the period before'),
        value: z.number().nullable().describe('The supposed value, if one was set'),
      }),
    )
    .describe("Each input's next release"),
});
export type WhatIf = z.infer<typeof whatIfSchema>;

export const tableSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.boolean()]).nullable())),
});
export type Table = z.infer<typeof tableSchema>;

/** All that is behind a backtest's scores. A strategy that does not trade has neither `trades` nor `daily`. */
export const backtestTablesSchema = z.object({
  decisions: tableSchema,
  features: tableSchema,
  trades: tableSchema.optional(),
  daily: tableSchema.optional(),
});
export type BacktestTables = z.infer<typeof backtestTablesSchema>;

type Cell = Table['rows'][number][number];

function flatten(value: unknown, column = ''): [string, Cell][] {
  if (value === null || value === undefined || Number.isNaN(value)) return [];
  if (typeof value !== 'object') return [[column, value as Cell]];
  return Object.entries(value).flatMap(([key, part]) => flatten(part, column ? `${column}.${key}` : key));
}

/** `{ weights: { cash: 1 } }` gives the column `weights.cash`. The `first` columns are there even when no row fills them. */
export function toTable(items: object[], first: string[] = []): Table {
  const rows = items.map((item) => new Map(flatten(item)));
  const names = new Set(first);
  for (const row of rows) for (const name of row.keys()) names.add(name);
  const columns = [...names];
  return { columns, rows: rows.map((row) => columns.map((name) => row.get(name) ?? null)) };
}
