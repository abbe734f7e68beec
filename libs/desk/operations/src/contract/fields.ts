import { z } from 'zod';

export const nameSchema = z.string().max(200);

/** A query writes it as text, and a program as a boolean. */
export const flagSchema = z.union([z.boolean(), z.stringbool()]);

/** A query gives a list by repeating its parameter, so a list of one arrives as the item alone. */
export function listSchema<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).max(100));
}

export const pageQuerySchema = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  cursor: z.string().max(500).optional().describe('The `next` of the page before'),
});

export const runPageQuerySchema = z.strictObject({
  strategy: nameSchema.optional(),
  limit: z.coerce.number().int().min(1).max(100).optional(),
  cursor: z.uuid().optional().describe('The `next` of the page before'),
});

export const next = z.string().nullable().describe('The cursor of the next page, if there is one');

export const underWaySchema = z.strictObject({ run: z.string().describe('The run that is working it out') });
