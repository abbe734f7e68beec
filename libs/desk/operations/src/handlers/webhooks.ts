import { recordAction, type Handlers } from '../context';
import type { WEBHOOK_OPERATIONS } from '../contract/webhooks';
import { requireStrategies } from '../lookups';

const OVERLAP_HOURS = 24;

export const webhookHandlers: Handlers<typeof WEBHOOK_OPERATIONS> = {
  'GET /v1/webhooks': async (_, { store }) => ({ webhooks: await store.webhooks.list() }),

  async 'POST /v1/webhooks'(wanted, context) {
    await requireStrategies(context, wanted.strategies);
    const added = await context.store.webhooks.add(wanted);
    // The stored view's address has its secret parts taken out.
    await recordAction(context, 'webhook.add', added.id, { ...wanted, url: added.url });
    return added;
  },

  async 'DELETE /v1/webhooks/{id}'({ id }, context) {
    const removed = await context.store.webhooks.remove(id);
    await recordAction(context, 'webhook.remove', id);
    return removed;
  },

  async 'POST /v1/webhooks/{id}/enable'({ id }, context) {
    const enabled = await context.store.webhooks.enable(id);
    await recordAction(context, 'webhook.enable', id);
    return enabled;
  },

  async 'POST /v1/webhooks/{id}/rotate'({ id, overlapHours = OVERLAP_HOURS }, context) {
    const rotated = await context.store.webhooks.rotate(id, overlapHours);
    await recordAction(context, 'webhook.rotate', id, { overlapHours });
    return rotated;
  },

  'GET /v1/webhooks/{id}/deliveries': ({ id, ...query }, { store }) => store.webhooks.log(id, query),

  async 'POST /v1/webhooks/{id}/replay'({ id, event }, context) {
    const queued = await context.store.webhooks.replay(id, event);
    await recordAction(context, 'webhook.replay', id, { event, queued });
    return { queued };
  },
};
