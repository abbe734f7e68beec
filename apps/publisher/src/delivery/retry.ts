import type { DeliveryOutcome } from '@leadline/store';

const FIRST_DELAY = 5000;
const HOUR = 3_600_000;
/** With the delays below, about three days. */
const MAX_FAILURES = 82;
const LONGEST_REST = 24 * HOUR;

/** After that many failures in a row: the delay doubles up to an hour, give or take a fifth. */
export function afterFailure(failures: number, now: number, random = Math.random()): DeliveryOutcome {
  if (failures >= MAX_FAILURES) return { status: 'failed' };
  const delay = Math.min(HOUR, FIRST_DELAY * 2 ** (failures - 1)) * (0.8 + 0.4 * random);
  return { status: 'pending', dueAt: new Date(now + delay) };
}

/** `Retry-After` is seconds or a date. */
export function restUntil(retryAfter: string | undefined, now: number): Date | undefined {
  if (retryAfter === undefined) return undefined;
  const until = /^\d+$/.test(retryAfter) ? now + Number(retryAfter) * 1000 : Date.parse(retryAfter);
  return until > now ? new Date(Math.min(until, now + LONGEST_REST)) : undefined;
}
