import { BadCursor, cutPage, type PageQuery } from '@leadline/domain';

/** A page of a list that is all in memory. Without a limit, it holds all the rest. */
export function slicePage<Item>(
  items: Item[],
  { limit = Infinity, cursor }: PageQuery,
  cursorOf: (item: Item) => string,
): { rows: Item[]; next: string | null } {
  const start = items.findIndex((item) => cursorOf(item) === cursor) + 1;
  if (cursor !== undefined && start === 0) throw new BadCursor();
  return cutPage(items.slice(start), limit, cursorOf);
}
