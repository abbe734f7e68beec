import { randomBytes } from 'node:crypto';
import {
  cutPage,
  DEFAULT_PAGE,
  NotFound,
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

const HOUR = 3_600_000;

const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

function viewOf({
  id,
  url,
  label,
  format,
  strategies,
  changesOnly,
  includeExpired,
  disabled,
  createdAt,
}: Webhook): WebhookView {
  const { origin, pathname } = new URL(url);
  return {
    id,
    // The path of a chat service's address is its password.
    url: format === 'slack' ? `${origin}/...` : origin + pathname,
    label,
    format: format as WebhookView['format'],
    strategies: strategies.length > 0 ? strategies : null,
    changesOnly,
    includeExpired,
    disabled,
    createdAt: createdAt.toISOString(),
  };
}

/** Webhooks and their logs, as operators see them. */
export class WebhooksRepository {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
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
    const data = { id, secret, url: new URL(url).href, label, format, strategies, changesOnly, includeExpired };
    return { ...viewOf(await this.database.webhook.create({ data })), secret };
  }

  async list(): Promise<WebhookView[]> {
    return (await this.database.webhook.findMany({ orderBy: { createdAt: 'asc' } })).map(viewOf);
  }

  async remove(id: string): Promise<WebhookView> {
    const webhook = await this.require(id);
    await this.database.webhook.deleteMany({ where: { id } });
    return viewOf(webhook);
  }

  async enable(id: string): Promise<WebhookView> {
    await this.database.webhook.updateMany({ where: { id }, data: { disabled: false } });
    await this.changes.announce('deliveries');
    return viewOf(await this.require(id));
  }

  async rotate(id: string, overlapHours: number): Promise<WebhookView & { secret: string }> {
    const webhook = await this.require(id);
    const secret = newSecret();
    const data = { secret, oldSecret: webhook.secret, oldSecretUntil: new Date(Date.now() + overlapHours * HOUR) };
    await this.database.webhook.updateMany({ where: { id }, data });
    return { ...viewOf(webhook), secret };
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

  private async require(id: string): Promise<Webhook> {
    const webhook = await this.database.webhook.findUnique({ where: { id } });
    if (!webhook) throw new NotFound(`There is no webhook ${id}. \`leadline webhooks list\` shows them`);
    return webhook;
  }
}
