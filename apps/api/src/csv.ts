import type { Table } from '@leadline/domain';
import { toCsv } from '@leadline/runtime';
import type { Response } from 'express';
import { z } from 'zod';

export const formatSchema = z.strictObject({
  format: z.enum(['json', 'csv']).optional().describe('In CSV, a `Link` header names the next page'),
});

export function sendCsv(response: Response, table: Table, next: string | null = null): void {
  if (next !== null) {
    const url = new URL(response.req.originalUrl, 'http://leadline');
    url.searchParams.set('cursor', next);
    response.links({ next: url.search });
  }
  response.type('csv').send(toCsv(table));
}
