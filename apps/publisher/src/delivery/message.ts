import { describeNews, type StoredEvent } from '@leadline/domain';
import type { DueDelivery } from '@leadline/store';
import { Webhook } from 'standardwebhooks';

const CLOUD_TYPES: Record<StoredEvent['type'], string> = {
  signal: 'leadline.signal.published',
  retraction: 'leadline.signal.retracted',
  pause: 'leadline.strategy.paused',
  resume: 'leadline.strategy.resumed',
};

/** CloudEvents 1.0 in JSON. Its `sequence` extension is a string that sorts as text. */
export function formatCloudEvent({ id, type, time, sequence, data }: StoredEvent): string {
  return JSON.stringify({
    specversion: '1.0',
    id,
    source: '/leadline',
    type: CLOUD_TYPES[type],
    subject: data.strategy,
    time,
    sequence: String(sequence).padStart(10, '0'),
    datacontenttype: 'application/json',
    data,
  });
}

/** Slack reads `<...>` as a link or a mention, and asks for these three to be escaped. */
function formatSlackMessage(event: StoredEvent): string {
  const text = describeNews(event).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return JSON.stringify({ text, mrkdwn: false });
}

/** A request signed as Standard Webhooks prescribes. */
export function messageFor(
  { event, format }: DueDelivery,
  secrets: string[],
  now: Date,
): { headers: Record<string, string>; body: string } {
  const body = format === 'slack' ? formatSlackMessage(event) : formatCloudEvent(event);
  const headers = {
    'content-type': format === 'slack' ? 'application/json' : 'application/cloudevents+json',
    'user-agent': 'Leadline',
    'webhook-id': event.id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(event.id, now, body)).join(' '),
  };
  return { headers, body };
}
