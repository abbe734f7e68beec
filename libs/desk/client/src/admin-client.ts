import type {
  Admin,
  AuditEntry,
  DeliveryQuery,
  DeliveryView,
  KeyView,
  NewKey,
  NewWebhook,
  Page,
  PageQuery,
  Pause,
  Rotation,
  Signal,
  WebhookView,
} from '@leadline/domain';
import type { Transport } from './transport';

export class AdminClient implements Admin {
  constructor(private readonly http: Transport) {}

  createKey(key: NewKey): Promise<KeyView & { key: string }> {
    return this.http.post(['keys'], key);
  }

  async keys(): Promise<KeyView[]> {
    return (await this.http.get<{ keys: KeyView[] }>(['keys'])).keys;
  }

  revokeKey(id: string): Promise<KeyView> {
    return this.http.json('DELETE', ['keys', id]);
  }

  pause(strategy: string, reason: string): Promise<Pause> {
    return this.http.post(['strategies', strategy, 'pause'], { reason });
  }

  resume(strategy: string): Promise<{ wasPaused: boolean }> {
    return this.http.post(['strategies', strategy, 'resume']);
  }

  retract(signal: string, reason: string): Promise<Signal> {
    return this.http.post(['signals', signal, 'retract'], { reason });
  }

  addWebhook(webhook: NewWebhook): Promise<WebhookView & { secret: string }> {
    return this.http.post(['webhooks'], webhook);
  }

  async webhooks(): Promise<WebhookView[]> {
    return (await this.http.get<{ webhooks: WebhookView[] }>(['webhooks'])).webhooks;
  }

  removeWebhook(id: string): Promise<WebhookView> {
    return this.http.json('DELETE', ['webhooks', id]);
  }

  enableWebhook(id: string): Promise<WebhookView> {
    return this.http.post(['webhooks', id, 'enable']);
  }

  rotateSecret(id: string, rotation: Rotation = {}): Promise<WebhookView & { secret: string }> {
    return this.http.post(['webhooks', id, 'rotate'], rotation);
  }

  deliveries(webhook: string, query?: DeliveryQuery): Promise<Page<'deliveries', DeliveryView>> {
    return this.http.get(['webhooks', webhook, 'deliveries'], query);
  }

  replayDeliveries(webhook: string, event?: string): Promise<{ queued: number }> {
    return this.http.post(['webhooks', webhook, 'replay'], { event });
  }

  auditLog(query?: PageQuery): Promise<Page<'entries', AuditEntry>> {
    return this.http.get(['audit-log'], query);
  }
}
