import { Logger, Settings } from '@leadline/runtime';
import { Store, type DueDelivery } from '@leadline/store';
import { Injectable, type OnApplicationBootstrap, type BeforeApplicationShutdown } from '@nestjs/common';
import { afterFailure, restUntil } from './retry';

const WEBHOOKS_AT_ONCE = 200;
/** How long a process that is ending goes on starting attempts. */
const PARTING_MILLISECONDS = 5000;
const GONE = 410;

/** Why nothing more goes to a webhook for now. */
interface Halt {
  heldUntil?: Date;
  disabled?: true;
}

/** Sends the outbox to webhooks: to each one in turn and oldest first, and to all of them side by side. */
@Injectable()
export class WebhookService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly sending = new Set<Promise<void>>();
  private stopWatching?: () => Promise<void>;
  private deadline = Infinity;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.stopWatching = this.store.changes.watch(['events', 'deliveries'], () => this.startDue(), this.warn);
  }

  /** A last round, so that a one-shot command tries what it has just published. */
  async beforeApplicationShutdown(): Promise<void> {
    this.deadline = Date.now() + PARTING_MILLISECONDS;
    await this.stopWatching?.();
    await this.startDue().catch(this.warn);
    while (this.sending.size > 0) await Promise.all(this.sending);
  }

  private readonly warn = (error: unknown): void => this.logger.warn({ err: error }, 'could not deliver webhooks');

  private async startDue(): Promise<void> {
    for (const webhook of await this.store.deliveries.lease(Math.max(0, WEBHOOKS_AT_ONCE - this.sending.size))) {
      const sending: Promise<void> = this.drain(webhook)
        .catch(this.warn)
        .finally(() => this.sending.delete(sending));
      this.sending.add(sending);
    }
  }

  private async drain(webhook: string): Promise<void> {
    const { deliveries } = this.store;
    let halt: Halt | undefined;
    while (!halt) {
      const delivery = Date.now() < this.deadline ? await deliveries.take(webhook) : undefined;
      halt = delivery ? await this.attempt(delivery) : {};
    }
    await deliveries.release(webhook, halt);
    // An event that came just before the release found the webhook still leased.
    if (Date.now() < this.deadline) await this.startDue();
  }

  private async attempt(delivery: DueDelivery): Promise<Halt | undefined> {
    const { store, settings, logger } = this;
    const { send } = await import('./send');
    const { attempt, retryAfter } = await send(delivery, settings.webhookAllow);
    if (attempt.status !== null && attempt.status >= 200 && attempt.status < 300) {
      await store.deliveries.record(delivery, attempt, { status: 'delivered' });
      // The receiver is up, so what it missed need not sit out its delay.
      await store.deliveries.hurry(delivery.webhook);
      return undefined;
    }
    const { webhook, event } = delivery;
    const runId = event.type === 'signal' ? event.data.lineage.run : undefined;
    logger.warn({ runId, webhook, event: event.id, ...attempt }, 'a webhook was not delivered');
    const now = Date.now();
    if (attempt.status === GONE) {
      await store.deliveries.record(delivery, attempt, { status: 'pending', dueAt: new Date(now) });
      return { disabled: true };
    }
    await store.deliveries.record(delivery, attempt, afterFailure(delivery.failures + 1, now));
    const heldUntil = restUntil(retryAfter, now);
    return heldUntil && { heldUntil };
  }
}
