import { createHash } from 'node:crypto';
import type { Day } from '@leadline/domain';

export function hashJson(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

/** A model's name, and its strategy's `seed`. */
export interface SeedSource {
  name: string;
  seed: number;
}

/** Depends on nothing about the run or the file's name, so a copied strategy gives the same fits. */
export function deriveSeed({ name, seed }: SeedSource, refit: Day, ...member: (string | number)[]): number {
  return Number.parseInt(hashJson(name, seed, refit, ...member).slice(0, 7), 16);
}
