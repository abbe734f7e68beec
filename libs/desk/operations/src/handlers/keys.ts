import { Refusal } from '@leadline/domain';
import { audited, type Handlers } from '../context';
import type { KEY_OPERATIONS } from '../contract/keys';
import { requireStrategies } from '../lookups';

export const keyHandlers: Handlers<typeof KEY_OPERATIONS> = {
  'GET /v1/me': (_, { caller: { key } }) =>
    key ? Promise.resolve(key) : Promise.reject(new Refusal('The store was opened directly, with no key')),

  'GET /v1/keys': async (_, { store }) => ({ keys: await store.keys.list() }),

  async 'POST /v1/keys'(wanted, context) {
    await requireStrategies(context, wanted.strategies);
    return audited(
      context,
      () => context.store.keys.create(wanted),
      (created) => ['key.create', created.id, wanted],
    );
  },

  'DELETE /v1/keys/{id}'({ id }, context) {
    return audited(
      context,
      () => context.store.keys.revoke(id),
      () => ['key.revoke', id],
    );
  },

  'GET /v1/audit-log': (query, { store }) => store.audit.page(query),
};
