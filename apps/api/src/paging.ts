import { BadCursor, cutPage, type PageQuery } from '@leadline/domain';
import { z } from 'zod';

export const pageQuerySchema = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  cursor: z.string().max(500).optional().describe('The `next` of the page before'),
});

export const runPageQuerySchema = pageQuerySchema.extend({
  limit: z.coerce.number().int().min(1).max(100).optional(),
  cursor: z.uuid().optional().describe('The `next` of the page before'),
});

export const nextSchema = z.string().nullable().describe('The cursor of the next page, if there is one');

export function pageSchema(name: string, item: z.ZodType): z.ZodObject {
  return z.object({ [name]: z.array(item), next: nextSchema });
}

/** A page of a list that is at hand. Without a limit, all the rest. */
export function pageOf<Item>(
  items: Item[],
  { limit = Infinity, cursor }: PageQuery,
  cursorOf: (item: Item) => string,
): { rows: Item[]; next: string | null } {
  const start = items.findIndex((item) => cursorOf(item) === cursor) + 1;
  if (cursor !== undefined && start === 0) throw new BadCursor();
  return cutPage(items.slice(start), limit, cursorOf);
}
