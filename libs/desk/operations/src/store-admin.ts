import {
  didYouMean,
  newKeySchema,
  newWebhookSchema,
  NotFound,
  reasonSchema,
  Refusal,
  type Admin,
  type AuditEntry,
  type DeliveryQuery,
  type DeliveryView,
  type KeyView,
  type NewKey,
  type NewWebhook,
  type Page,
  type PageQuery,
  type Pause,
  type Rotation,
  type Signal,
  type WebhookView,
} from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import type { z } from 'zod';

const OVERLAP_HOURS = 24;

function checked<Value>(schema: z.ZodType<Value>, input: Value): Value {
  const { data, error } = schema.safeParse(input);
  if (error) throw new Refusal(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
  return data;
}

/** One operator's actions on the store. */
export class StoreAdmin implements Admin {
  constructor(
    private readonly platform: Pick<Platform, 'store' | 'workspace'>,
    private readonly actor: string,
  ) {}

  async createKey(request: NewKey): Promise<KeyView & { key: string }> {
    const wanted = checked(newKeySchema, request);
    await this.requireStrategies(wanted.strategies);
    const created = await this.platform.store.keys.create(wanted);
    await this.record('key.create', created.id, wanted);
    return created;
  }

  keys(): Promise<KeyView[]> {
    return this.platform.store.keys.list();
  }

  revokeKey(id: string): Promise<KeyView> {
    return this.recorded(this.platform.store.keys.revoke(id), 'key.revoke', id);
  }

  async pause(strategy: string, reason: string): Promise<Pause> {
    const details = checked(reasonSchema, { reason });
    await this.requireStrategies([strategy]);
    return this.recorded(
      this.platform.store.signals.pause(strategy, details.reason),
      'strategy.pause',
      strategy,
      details,
    );
  }

  async resume(strategy: string): Promise<{ wasPaused: boolean }> {
    const wasPaused = await this.platform.store.signals.resume(strategy);
    await (wasPaused ? this.record('strategy.resume', strategy) : this.requireStrategies([strategy]));
    return { wasPaused };
  }

  async retract(signal: string, reason: string): Promise<Signal> {
    const details = checked(reasonSchema, { reason });
    return this.recorded(
      this.platform.store.signals.retract(signal, details.reason),
      'signal.retract',
      signal,
      details,
    );
  }

  async addWebhook(request: NewWebhook): Promise<WebhookView & { secret: string }> {
    const wanted = checked(newWebhookSchema, request);
    await this.requireStrategies(wanted.strategies);
    const added = await this.platform.store.webhooks.add(wanted);
    await this.record('webhook.add', added.id, { ...wanted, url: added.url });
    return added;
  }

  webhooks(): Promise<WebhookView[]> {
    return this.platform.store.webhooks.list();
  }

  removeWebhook(id: string): Promise<WebhookView> {
    return this.recorded(this.platform.store.webhooks.remove(id), 'webhook.remove', id);
  }

  enableWebhook(id: string): Promise<WebhookView> {
    return this.recorded(this.platform.store.webhooks.enable(id), 'webhook.enable', id);
  }

  rotateSecret(id: string, { overlapHours = OVERLAP_HOURS }: Rotation = {}): Promise<WebhookView & { secret: string }> {
    return this.recorded(this.platform.store.webhooks.rotate(id, overlapHours), 'webhook.rotate', id, { overlapHours });
  }

  deliveries(webhook: string, query: DeliveryQuery = {}): Promise<Page<'deliveries', DeliveryView>> {
    return this.platform.store.webhooks.log(webhook, query);
  }

  async replayDeliveries(webhook: string, event?: string): Promise<{ queued: number }> {
    const queued = await this.platform.store.webhooks.replay(webhook, event);
    await this.record('webhook.replay', webhook, { event, queued });
    return { queued };
  }

  auditLog(query: PageQuery = {}): Promise<Page<'entries', AuditEntry>> {
    return this.platform.store.audit.page(query);
  }

  /** Adds to the audit log. The details must hold no secret. */
  record(action: string, target: string, details: object = {}): Promise<void> {
    return this.platform.store.audit.record(this.actor, action, target, details);
  }

  private async recorded<Result>(
    change: Promise<Result>,
    action: string,
    target: string,
    details?: object,
  ): Promise<Result> {
    const result = await change;
    await this.record(action, target, details);
    return result;
  }

  /** A misspelt name would match nothing, and nobody would be told. */
  private async requireStrategies(names: string[] = []): Promise<void> {
    if (names.length === 0) return;
    const known = (await this.platform.workspace.strategies()).map(({ name }) => name);
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined) throw new NotFound(`There is no strategy ${unknown}.${didYouMean(unknown, known)}`);
  }
}
