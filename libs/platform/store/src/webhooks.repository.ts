import { randomBytes } from 'node:crypto';
import {
  cutPage,
  DEFAULT_PAGE,
  NotFound,
  Refusal,
  type DeliveryAttempt,
  type DeliveryQuery,
  type DeliveryView,
  type NewWebhook,
  type Page,
  type WebhookView,
} from '@leadline/domain';
import type { Changes } from './changes';
import type { Database } from './database';
import type { Webhook } from './generated/client';
import { before } from './paging';
import { isEncrypted, type SecretKeys } from './secret-keys';
import { decryptWebhook, encryptWebhook } from './webhook-secrets';

const HOUR = 3_600_000;

const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

function shownUrl(url: string | undefined, format: string): string {
  if (url === undefined) return '(encrypted with another key)';
  const { origin, pathname } = new URL(url);
  // The path of a chat service's address is its password.
  return format === 'slack' ? `${origin}/...` : origin + pathname;
}

/** Webhooks and their logs, as operators see them. */
export class WebhooksRepository {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly keys: SecretKeys,
  ) {}

  async add(webhook: NewWebhook): Promise<WebhookView & { secret: string }> {
    const {
      url,
      label = '',
      format = 'cloudevents',
      strategies = [],
      changesOnly = false,
      includeExpired = false,
    } = webhook;
    const [id, secret] = [randomBytes(6).toString('hex'), newSecret()];
    const encrypted = encryptWebhook(this.keys, id, { url: new URL(url).href, secret, oldSecret: null });
    const data = { id, ...encrypted, label, format, strategies, changesOnly, includeExpired };
    return { ...this.view(await this.database.webhook.create({ data })), secret };
  }

  async list(): Promise<WebhookView[]> {
    return (await this.database.webhook.findMany({ orderBy: { createdAt: 'asc' } })).map((row) => this.view(row));
  }

  /** The ids of the webhooks that are stored in the clear, and of those that this process has no key for. */
  async keyFaults(): Promise<{ unencrypted: string[]; unreadable: string[] }> {
    const rows = await this.database.webhook.findMany({ orderBy: { createdAt: 'asc' } });
    return {
      unencrypted: rows.filter(({ secret }) => !isEncrypted(secret)).map(({ id }) => id),
      unreadable: rows.filter((row) => !decryptWebhook(this.keys, row)).map(({ id }) => id),
    };
  }

  /** Returns how many were enabled. Their deliveries wait. */
  async disableAll(): Promise<number> {
    return (await this.database.webhook.updateMany({ where: { disabled: false }, data: { disabled: true } })).count;
  }

  async remove(id: string): Promise<WebhookView> {
    const webhook = await this.require(id);
    await this.database.webhook.deleteMany({ where: { id } });
    return this.view(webhook);
  }

  async enable(id: string): Promise<WebhookView> {
    await this.database.webhook.updateMany({ where: { id }, data: { disabled: false } });
    await this.changes.announce('deliveries');
    return this.view(await this.require(id));
  }

  async rotate(id: string, overlapHours: number): Promise<WebhookView & { secret: string }> {
    const webhook = await this.require(id);
    const clear = decryptWebhook(this.keys, webhook);
    if (!clear)
      throw new Refusal(
        `Webhook ${id} is encrypted with a key that this process lacks. Add that key to LEADLINE_SECRET_KEY`,
      );
    const secret = newSecret();
    const encrypted = encryptWebhook(this.keys, id, { url: clear.url, secret, oldSecret: clear.secret });
    const data = { ...encrypted, oldSecretUntil: new Date(Date.now() + overlapHours * HOUR) };
    await this.database.webhook.updateMany({ where: { id }, data });
    return { ...this.view(webhook), secret };
  }

  /** Newest first. */
  async log(
    id: string,
    { status, limit = DEFAULT_PAGE, cursor }: DeliveryQuery,
  ): Promise<Page<'deliveries', DeliveryView>> {
    await this.require(id);
    const found = await this.database.delivery.findMany({
      where: { webhookId: id, status, sequence: before(cursor) },
      orderBy: { sequence: 'desc' },
      take: limit + 1,
      include: { event: { select: { id: true, type: true, strategy: true } } },
    });
    const { rows, next } = cutPage(found, limit, ({ sequence }) => sequence);
    const deliveries = rows.map((row) => ({
      event: row.event.id,
      type: row.event.type,
      strategy: row.event.strategy,
      status: row.status as DeliveryView['status'],
      nextAttemptAt: row.status === 'pending' ? new Date(Math.max(+row.dueAt, Date.now())).toISOString() : null,
      attempts: row.attempts as DeliveryAttempt[],
    }));
    return { deliveries, next };
  }

  async replay(id: string, event?: string): Promise<number> {
    await this.require(id);
    const { count } = await this.database.delivery.updateMany({
      where: { webhookId: id, ...(event === undefined ? { status: { not: 'delivered' } } : { event: { id: event } }) },
      data: { status: 'pending', failures: 0, dueAt: new Date(0) },
    });
    if (event !== undefined && count === 0) throw new NotFound(`Webhook ${id} has no delivery of ${event}`);
    await this.changes.announce('deliveries');
    return count;
  }

  private view(row: Webhook): WebhookView {
    const { id, label, format, strategies, changesOnly, includeExpired, disabled, createdAt } = row;
    return {
      id,
      url: shownUrl(decryptWebhook(this.keys, row)?.url, format),
      label,
      format: format as WebhookView['format'],
      strategies: strategies.length > 0 ? strategies : null,
      changesOnly,
      includeExpired,
      disabled,
      createdAt: createdAt.toISOString(),
    };
  }

  private async require(id: string): Promise<Webhook> {
    const webhook = await this.database.webhook.findUnique({ where: { id } });
    if (!webhook) throw new NotFound(`There is no webhook ${id}. \`leadline webhooks list\` shows them`);
    return webhook;
  }
}
