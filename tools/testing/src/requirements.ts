import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './environments';

/**
 * For `describe.skipIf`: true, with a notice, when the path is absent. CI installs every program that the tests need, so
 * there it throws. Only the reference data, which nothing can install, may be absent in CI too.
 */
export function lacks(path: string): boolean {
  if (existsSync(path)) return false;
  if (process.env.CI && !path.startsWith(sharedPath())) throw new Error(`${path} is missing, and CI skips no test`);
  console.warn(`Skipping the tests that need ${path}`);
  return true;
}

/** Reference data that is kept beside the checkout, because it is not ours to ship. */
export function sharedPath(...parts: string[]): string {
  return join(ROOT, '..', 'shared', ...parts);
}
