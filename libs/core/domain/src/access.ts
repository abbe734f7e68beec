import { z } from 'zod';
import { lineSchema } from './scalars';

export const roleSchema = z.enum(['reader', 'operator']);
export type Role = z.infer<typeof roleSchema>;

export const scopeSchema = z.array(lineSchema.min(1)).min(1).max(500);
/** The strategies that something is limited to. Null for all of them. */
export type Scope = string[] | null;

export function inScope(scope: Scope, strategy: string | null): boolean {
  return scope === null || (strategy !== null && scope.includes(strategy));
}

export const newKeySchema = z.strictObject({
  role: roleSchema,
  label: lineSchema.optional().describe('Who or what it is for'),
  strategies: scopeSchema.optional().describe('Limits the key to these strategies'),
});
export type NewKey = z.infer<typeof newKeySchema>;

export const keyViewSchema = z.object({
  id: z.string(),
  role: roleSchema,
  label: z.string(),
  strategies: scopeSchema.nullable().describe('Null for every strategy'),
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().nullable(),
});
export type KeyView = z.infer<typeof keyViewSchema>;

export const auditEntrySchema = z.object({
  at: z.iso.datetime(),
  actor: z.string().describe('A key, or an account that reached the store directly'),
  action: z.string().describe('Such as `signal.retract`'),
  target: z.string(),
  details: z.record(z.string(), z.unknown()),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;
