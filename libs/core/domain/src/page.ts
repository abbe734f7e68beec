import { Refusal } from './refusal';

export interface PageQuery {
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export type Page<Name extends string, Item> = Record<Name, Item[]> & { next: string | null };

export const DEFAULT_PAGE = 100;

export class BadCursor extends Refusal {
  constructor() {
    super('The cursor is not the `next` of a page');
  }
}

/** The first `limit` rows, and the cursor to go on from if there are more. */
export function cutPage<Row>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => string | number,
): { rows: Row[]; next: string | null } {
  return { rows: rows.slice(0, limit), next: rows.length > limit ? String(cursorOf(rows[limit - 1])) : null };
}
