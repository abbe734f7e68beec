import { BadCursor } from '@leadline/domain';

/** The filter for rows older than a cursor, where rows are numbered. */
export function before(cursor: string | undefined): { lt: number } | undefined {
  if (cursor === undefined) return undefined;
  if (!/^\d{1,9}$/.test(cursor)) throw new BadCursor();
  return { lt: Number(cursor) };
}
