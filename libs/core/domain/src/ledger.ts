import { z } from 'zod';
import type { PageQuery } from './page';
import { BASES } from './series';

export const ledgerIdSchema = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

/** A change to what is stored that brings no data of its own. */
export const amendmentSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.enum(['release', 'undo', 'drop']), entries: z.array(ledgerIdSchema).min(1).max(100_000) }),
  z.strictObject({ action: z.enum(['withdraw', 'restore']), batch: ledgerIdSchema }),
]);
export type Amendment = z.infer<typeof amendmentSchema>;

export const batchSchema = z.object({
  id: z.int(),
  feed: z.string(),
  kind: z.enum(['delivery', 'release', 'new lag', 'withdrawal', 'restoration']),
  source: z.string(),
  hash: z.string().describe('SHA-256 of the content and its reading settings'),
  status: z.enum(['in force', 'withdrawn', 'restored']),
  read: z.int().describe('Observations that the source held'),
  series: z.int().describe('Series that it changed'),
  rows: z.int().describe('Rows that it added'),
  createdAt: z.iso.datetime(),
});
export type BatchView = z.infer<typeof batchSchema>;

export const quarantineEntrySchema = z.object({
  id: z.int(),
  feed: z.string(),
  series: z.string(),
  source: z.string(),
  vintage: z.iso.date().describe("The source's own date, or else the day of arrival"),
  reason: z.string(),
  status: z.enum(['held', 'released', 'dropped', 'superseded']),
  createdAt: z.iso.datetime(),
});
export type QuarantineEntry = z.infer<typeof quarantineEntrySchema>;

export const heldValuesSchema = quarantineEntrySchema.extend({
  changes: z.int().describe('How many periods a release would change'),
  values: z
    .array(
      z.object({
        period: z.iso.date(),
        stored: z.number().nullable().describe('The value in force, or null'),
        held: z.number().nullable().describe('The value that a release would leave, or null'),
      }),
    )
    .describe('The periods that differ and a few on each side of them, oldest first'),
});
export type HeldValues = z.infer<typeof heldValuesSchema>;

export const feedStatusSchema = z.object({
  feed: z.string(),
  nextFetchAt: z.iso.datetime().nullable().describe('Set by a running server, for a feed with a schedule'),
  lastAttemptAt: z.iso.datetime().nullable(),
  lastSuccessAt: z.iso.datetime().nullable(),
  outcome: z.string().nullable().describe('Of the last attempt, in words'),
  failed: z.boolean(),
  held: z.int().describe('Vintages in quarantine'),
});
export type FeedStatus = z.infer<typeof feedStatusSchema>;

export const revisionSchema = z.object({
  period: z.iso.date(),
  releasedOn: z.iso.date(),
  value: z.number().nullable().describe('Null where the release dropped the period'),
  basis: z.enum(BASES),
});
export type Revision = z.infer<typeof revisionSchema>;

export type LedgerQuery = PageQuery & { feed?: string };
export type QuarantineQuery = LedgerQuery & { status?: QuarantineEntry['status'] };
