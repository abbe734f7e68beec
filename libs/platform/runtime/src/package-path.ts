import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file that ships with Leadline. It resolves the same from the sources and from the bundle. */
export function packagePath(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('#root/package.json')), path);
}
