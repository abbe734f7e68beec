import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { BlockList, isIPv6 } from 'node:net';
import { messageOf, type DeliveryAttempt } from '@leadline/domain';
import type { DueDelivery } from '@leadline/store';
import got from 'got';
import {
  RequestFilteringHttpAgent,
  RequestFilteringHttpsAgent,
  type RequestFilteringAgentOptions,
} from 'request-filtering-agent';
import { messageFor } from './message';

const TIMEOUT_MILLISECONDS = 15_000;

export interface Sent {
  attempt: DeliveryAttempt;
  retryAfter?: string;
}

function causeOf(error: unknown): string {
  const refused = /^DNS lookup (\S+?)\(.* is not allowed/.exec(messageOf(error));
  return refused
    ? `${refused[1]} is not a public address. To allow it, list it in LEADLINE_WEBHOOK_ALLOW`
    : messageOf(error);
}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** Lets through public addresses, and the listed addresses and ranges. */
function guardOf(allowed: string[]): RequestFilteringAgentOptions {
  const listed = new BlockList();
  for (const [address, ...prefix] of allowed.map((entry) => entry.split('/'))) {
    if (prefix.length > 0) listed.addSubnet(address, Number(prefix[0]), familyOf(address));
    else listed.addAddress(address, familyOf(address));
  }
  return {
    allowPrivateIPAddress: true,
    filter: (address, { range }) => range === 'unicast' || listed.check(address, familyOf(address)),
  };
}

/** One attempt. The agents check the address that they connect to, so a name cannot be pointed elsewhere later. */
export async function send(delivery: DueDelivery, allowed: string[]): Promise<Sent> {
  const guard = guardOf(allowed);
  const now = new Date();
  const attemptOf = (status: number | null, error: string | null): DeliveryAttempt => ({
    at: now.toISOString(),
    status,
    error,
    milliseconds: Date.now() - now.getTime(),
  });
  try {
    const request = got.stream.post(delivery.url, {
      ...messageFor(delivery, now),
      agent: {
        http: new RequestFilteringHttpAgent(guard),
        https: new RequestFilteringHttpsAgent(guard),
      },
      timeout: { request: TIMEOUT_MILLISECONDS },
      followRedirect: false,
      throwHttpErrors: false,
      decompress: false,
    });
    const [{ statusCode, headers }] = (await once(request, 'response')) as [IncomingMessage];
    // The reply's body means nothing, and could be endless.
    request.on('error', () => undefined).destroy();
    return { attempt: attemptOf(statusCode ?? null, null), retryAfter: headers['retry-after'] };
  } catch (error) {
    return { attempt: attemptOf(null, causeOf(error)) };
  }
}
