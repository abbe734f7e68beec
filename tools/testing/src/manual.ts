import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './environments';

export const readPage = (path: string): string => readFileSync(join(ROOT, path), 'utf8');

/** A page's fenced blocks, in order, so that tests run what the manual shows. */
export function codeBlocks(path: string): { language: string; code: string }[] {
  return [...readPage(path).matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));
}

export function blockWith(path: string, text: string): string {
  const block = codeBlocks(path).find(({ code }) => code.includes(text));
  if (!block) throw new Error(`${path} shows no ${text}`);
  return block.code;
}
