import type { DeliveryAttempt, StoredEvent, WebhookView } from '@leadline/domain';
import type { Database } from './database';
import { toEvent } from './events.repository';
import type { SecretKeys } from './secret-keys';
import { decryptWebhook } from './webhook-secrets';

/** Longer than an attempt may take. After a crash, another publisher takes over when it ends. */
const LEASE_MILLISECONDS = 30_000;
const LOGGED_ATTEMPTS = 20;

export interface DueDelivery {
  webhook: string;
  /** Absent if this process lacks the key that the webhook is encrypted with. */
  receiver?: { url: string; secrets: string[] };
  format: WebhookView['format'];
  event: StoredEvent;
  failures: number;
  attempts: DeliveryAttempt[];
}

export type DeliveryOutcome = { status: 'delivered' | 'failed' } | { status: 'pending'; dueAt: Date };

const leaseEnd = (): Date => new Date(Date.now() + LEASE_MILLISECONDS);

/** The publishers' side of the outbox. A lease gives each webhook to one publisher at a time. */
export class DeliveriesRepository {
  constructor(
    private readonly database: Database,
    private readonly keys: SecretKeys,
  ) {}

  /** Leases webhooks that have something due. */
  async lease(limit: number): Promise<string[]> {
    const now = new Date();
    const rows = await this.database.$queryRaw<{ id: string }[]>`
      with due as (
        select id from webhook
        where not disabled and held_until <= ${now}::timestamptz and exists (
          select from delivery where webhook_id = webhook.id and status = 'pending' and due_at <= ${now}::timestamptz
        )
        order by held_until limit ${limit} for no key update skip locked
      )
      update webhook set held_until = ${leaseEnd()}::timestamptz from due where webhook.id = due.id returning webhook.id`;
    return rows.map(({ id }) => id);
  }

  /** The oldest that is due. Taking it renews the lease. */
  async take(webhookId: string): Promise<DueDelivery | undefined> {
    const row = await this.database.delivery.findFirst({
      where: { webhookId, status: 'pending', dueAt: { lte: new Date() } },
      orderBy: { sequence: 'asc' },
      include: { event: true },
    });
    if (!row) return undefined;
    const leased = await this.database.webhook.updateManyAndReturn({
      where: { id: webhookId, disabled: false },
      data: { heldUntil: leaseEnd() },
    });
    if (leased.length === 0) return undefined;
    const [{ format, oldSecretUntil }] = leased;
    const clear = decryptWebhook(this.keys, leased[0]);
    const overlapping = clear?.oldSecret && oldSecretUntil && oldSecretUntil > new Date() ? [clear.oldSecret] : [];
    return {
      webhook: webhookId,
      receiver: clear && { url: clear.url, secrets: [clear.secret, ...overlapping] },
      format: format as DueDelivery['format'],
      event: toEvent(row.event),
      failures: row.failures,
      attempts: row.attempts as DeliveryAttempt[],
    };
  }

  async record(
    { webhook, event, attempts }: DueDelivery,
    attempt: DeliveryAttempt,
    outcome: DeliveryOutcome,
  ): Promise<void> {
    await this.database.delivery.updateMany({
      where: { webhookId: webhook, sequence: event.sequence },
      data: {
        // Pruning counts a finished delivery's age from this.
        dueAt: new Date(),
        ...outcome,
        failures: { increment: Number(outcome.status !== 'delivered') },
        attempts: [...attempts, attempt].slice(-LOGGED_ATTEMPTS),
      },
    });
  }

  /** Makes everything that waits for a retry due now. */
  async hurry(webhookId: string): Promise<void> {
    const now = new Date();
    await this.database.delivery.updateMany({
      where: { webhookId, status: 'pending', dueAt: { gt: now } },
      data: { dueAt: now },
    });
  }

  async release(
    id: string,
    { heldUntil = new Date(), disabled }: { heldUntil?: Date; disabled?: true },
  ): Promise<void> {
    await this.database.webhook.updateMany({ where: { id }, data: { heldUntil, disabled } });
  }

  pending(): Promise<number> {
    return this.database.delivery.count({ where: { status: 'pending', webhook: { disabled: false } } });
  }
}
