import { BYTE_ORDER_MARK, csvLines } from '@leadline/runtime';
import type { Response } from 'express';
import { z } from 'zod';

export const formatSchema = z.strictObject({
  format: z.enum(['json', 'csv']).optional().describe('In CSV, a `Link` header names the next page'),
});

/** `{ weights: { cash: 1 } }` becomes the column `weights.cash`. */
function flatten(value: unknown, column = ''): [string, unknown][] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [[column, value]];
  return Object.entries(value).flatMap(([key, part]) => flatten(part, column ? `${column}.${key}` : key));
}

/** `columns` come first, and are there even when no row fills them. */
export function toCsv(items: object[], columns: string[]): string {
  const rows = items.map((item) => new Map(flatten(item)));
  const fields = [...new Set([...columns, ...rows.flatMap((row) => [...row.keys()])])];
  const lines = [fields, ...rows.map((row) => fields.map((field) => row.get(field)))];
  return BYTE_ORDER_MARK + csvLines(lines);
}

export function sendCsv(response: Response, items: object[], columns: string[], next: string | null = null): void {
  if (next !== null) {
    const url = new URL(response.req.originalUrl, 'http://leadline');
    url.searchParams.set('cursor', next);
    response.links({ next: url.search });
  }
  response.type('csv').send(toCsv(items, columns));
}
