import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { errorMessage, type DeliveryAttempt } from '@leadline/domain';
import { outboundAgents, withoutUrlPaths } from '@leadline/runtime';
import type { DueDelivery } from '@leadline/store';
import got from 'got';
import { messageFor } from './message';

const TIMEOUT_MILLISECONDS = 15_000;
const KEY_IS_MISSING = "The webhook is encrypted with a key that is not in the publisher's LEADLINE_SECRET_KEY";

export interface Sent {
  attempt: DeliveryAttempt;
  retryAfter?: string;
}

/** Makes one attempt. `allowed` lists what may be reached besides public addresses. */
export async function send(delivery: DueDelivery, allowed: string[]): Promise<Sent> {
  const agent = await outboundAgents({ allowed, variable: 'LEADLINE_WEBHOOK_ALLOW' });
  const now = new Date();
  const describeAttempt = (status: number | null, error: string | null): DeliveryAttempt => ({
    at: now.toISOString(),
    status,
    error,
    milliseconds: Date.now() - now.getTime(),
  });
  if (!delivery.receiver) return { attempt: describeAttempt(null, KEY_IS_MISSING) };
  const { url, secrets } = delivery.receiver;
  try {
    const request = got.stream.post(url, {
      ...messageFor(delivery, secrets, now),
      agent,
      timeout: { request: TIMEOUT_MILLISECONDS },
      followRedirect: false,
      throwHttpErrors: false,
      decompress: false,
    });
    const [{ statusCode, headers }] = (await once(request, 'response')) as [IncomingMessage];
    // The reply's body means nothing, and could be endless.
    request.on('error', () => undefined).destroy();
    return { attempt: describeAttempt(statusCode ?? null, null), retryAfter: headers['retry-after'] };
  } catch (error) {
    return { attempt: describeAttempt(null, withoutUrlPaths(errorMessage(error))) };
  }
}
