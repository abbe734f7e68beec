import { auditEntrySchema, keyViewSchema, newKeySchema } from '@leadline/domain';
import { z } from 'zod';
import { next, pageQuerySchema } from './fields';
import { operation } from './operation';

export const KEY_OPERATIONS = {
  'GET /v1/me': operation({
    summary: 'The role and scope of the key that asks',
    access: 'reader',
    reply: keyViewSchema,
  }),
  'GET /v1/keys': operation({
    summary: 'Every key, without its secret',
    access: 'admin',
    reply: z.object({ keys: z.array(keyViewSchema) }),
  }),
  'POST /v1/keys': operation({
    summary: 'Makes a key, which is shown only once',
    access: 'admin',
    request: newKeySchema,
    reply: keyViewSchema.extend({ key: z.string() }),
    creates: true,
  }),
  'DELETE /v1/keys/{id}': operation({
    summary: 'Revokes a key, and ends its streams',
    access: 'admin',
    reply: keyViewSchema,
  }),
  'GET /v1/audit-log': operation({
    summary: "Operators' actions, newest first",
    access: 'admin',
    request: pageQuerySchema,
    reply: z.object({ entries: z.array(auditEntrySchema), next }),
  }),
};
