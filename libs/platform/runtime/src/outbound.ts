import type { Agent } from 'node:https';
import { isRefusal, type Refusal } from '@leadline/domain';
import type { AddressGuard } from './outbound-agent';

/** The agents for a request to the outside, as `got` takes them. They load late, since most commands send none. */
export async function outboundAgents(guard?: AddressGuard): Promise<{ http: Agent; https: Agent }> {
  const { OutboundAgent } = await import('./outbound-agent');
  const agent = new OutboundAgent(guard) as unknown as Agent;
  return { http: agent, https: agent };
}

/** The agents' refusal to connect, if that is what a request's error wraps. */
export function refusalBehind(error: unknown): Refusal | undefined {
  if (isRefusal(error)) return error;
  return error instanceof Error ? refusalBehind(error.cause) : undefined;
}
