import { createHash } from 'node:crypto';
import type { Day } from '@leadline/domain';
import type { Strategy } from './schema';

export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

/** Depends on nothing about the run, so neither does any fit. */
export function seedFor({ name, seed }: Strategy, refit: Day, ...member: (string | number)[]): number {
  return Number.parseInt(hashOf(name, seed, refit, ...member).slice(0, 7), 16);
}
