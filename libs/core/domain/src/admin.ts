import type { AuditEntry, KeyView, NewKey } from './access';
import type { Pause } from './event';
import type { Page, PageQuery } from './page';
import type { Signal } from './signal';
import type { DeliveryView, NewWebhook, Rotation, WebhookView } from './webhook';

export type DeliveryQuery = PageQuery & { status?: DeliveryView['status'] };

/** What an operator can ask. Every change goes into the audit log. */
export interface Admin {
  createKey(key: NewKey): Promise<KeyView & { key: string }>;
  keys(): Promise<KeyView[]>;
  revokeKey(id: string): Promise<KeyView>;

  pause(strategy: string, reason: string): Promise<Pause>;
  resume(strategy: string): Promise<{ wasPaused: boolean }>;
  retract(signal: string, reason: string): Promise<Signal>;

  addWebhook(webhook: NewWebhook): Promise<WebhookView & { secret: string }>;
  webhooks(): Promise<WebhookView[]>;
  removeWebhook(id: string): Promise<WebhookView>;
  enableWebhook(id: string): Promise<WebhookView>;
  rotateSecret(id: string, rotation?: Rotation): Promise<WebhookView & { secret: string }>;
  deliveries(webhook: string, query?: DeliveryQuery): Promise<Page<'deliveries', DeliveryView>>;
  /** Sends one event again, or else every one that has not been delivered. */
  replayDeliveries(webhook: string, event?: string): Promise<{ queued: number }>;

  auditLog(query?: PageQuery): Promise<Page<'entries', AuditEntry>>;
}
