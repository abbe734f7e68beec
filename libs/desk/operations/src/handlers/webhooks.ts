import { audited, type Handlers } from '../context';
import type { WEBHOOK_OPERATIONS } from '../contract/webhooks';
import { requireStrategies } from '../lookups';

const OVERLAP_HOURS = 24;

export const webhookHandlers: Handlers<typeof WEBHOOK_OPERATIONS> = {
  'GET /v1/webhooks': async (_, { store }) => ({ webhooks: await store.webhooks.list() }),

  async 'POST /v1/webhooks'(wanted, context) {
    await requireStrategies(context, wanted.strategies);
    // The address may hold a token, and the audit log is not encrypted.
    const { url, ...options } = wanted;
    return audited(
      context,
      () => context.store.webhooks.add(wanted),
      (added) => ['webhook.add', added.id, { ...options, host: new URL(url).hostname }],
    );
  },

  'DELETE /v1/webhooks/{id}'({ id }, context) {
    return audited(
      context,
      () => context.store.webhooks.remove(id),
      () => ['webhook.remove', id],
    );
  },

  'POST /v1/webhooks/{id}/enable'({ id }, context) {
    return audited(
      context,
      () => context.store.webhooks.enable(id),
      () => ['webhook.enable', id],
    );
  },

  'POST /v1/webhooks/{id}/rotate'({ id, overlapHours = OVERLAP_HOURS }, context) {
    return audited(
      context,
      () => context.store.webhooks.rotate(id, overlapHours),
      () => ['webhook.rotate', id, { overlapHours }],
    );
  },

  'GET /v1/webhooks/{id}/deliveries': ({ id, ...query }, { store }) => store.webhooks.log(id, query),

  async 'POST /v1/webhooks/{id}/replay'({ id, event }, context) {
    const replay = (): Promise<number> => context.store.webhooks.replay(id, event);
    return { queued: await audited(context, replay, (queued) => ['webhook.replay', id, { event, queued }]) };
  },
};
