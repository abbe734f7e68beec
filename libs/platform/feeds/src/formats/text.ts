import { isAscii } from 'node:buffer';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { Refusal } from '@leadline/domain';
import type { Input } from './input';

export interface Text {
  encoding: string;
  /** The first 64 kB or so. */
  head: string;
  /** Lines end in \n, however the file ends them. */
  chunks(): AsyncIterable<string>;
}

/**
 * Whether text came from the wrong decoder. A decoder replaces bytes that it does not know, and windows-1252, which
 * knows them all, turns other scripts into runs of accented letters that no western word has.
 */
export function looksGarbled(text: string, statedEncoding: string | undefined): boolean {
  if (text.includes('\ufffd')) return true;
  return statedEncoding === undefined && /[\u0081-\u009f]|[¡-ÿŒœŠšŸŽžƒˆ˜‚„†‡‰‹›™]{4}/.test(text);
}

/** The detector has Microsoft's names for these. */
const WHATWG_LABELS: Partial<Record<string, string>> = { CP932: 'shift_jis', CP949: 'euc-kr' };

/** The encodings to try on a file whose text came out garbled, likeliest first. */
export async function likelyEncodings(head: Buffer): Promise<string[]> {
  if (isAscii(head)) return ['windows-1252'];
  const { detectAll } = await import('jschardet');
  const labels = detectAll(head).flatMap(({ encoding }) => (encoding ? (WHATWG_LABELS[encoding] ?? encoding) : []));
  return [...new Set(labels.flatMap((label) => normalizeEncoding(label) ?? []))].slice(0, 2);
}

const withNewlines = (text: string): string => text.replace(/\r\r?\n|\r/g, '\n');

async function detected(head: Buffer): Promise<string> {
  // The detector's model takes 50 MB and a tenth of a second, and ASCII gives it nothing to go by.
  if (isAscii(head)) return 'utf-8';
  const { detect } = await import('jschardet');
  // A table has too few words to tell more code pages apart.
  return detect(head, { detectEncodings: ['utf-8', 'windows-1252'] }).encoding ?? 'utf-8';
}

/** Decodes as the WHATWG standard does. Node 20's own decoder gets windows-1252 wrong. */
export async function openText(input: Input, head: Buffer, stated?: string): Promise<Text> {
  const encoding = getBOMEncoding(head) ?? normalizeEncoding(stated ?? (await detected(head)));
  if (!encoding || encoding === 'replacement') throw new Refusal(`the encoding ${JSON.stringify(stated)} is not known`);
  return {
    encoding,
    head: withNewlines(new TextDecoder(encoding).decode(head)),
    async *chunks() {
      const decoder = new TextDecoder(encoding);
      let held = '';
      for await (const chunk of input.chunks()) {
        const text = held + decoder.decode(chunk, { stream: true });
        // The \n of a \r\n may open the next chunk.
        held = text.endsWith('\r') ? '\r' : '';
        yield withNewlines(held ? text.slice(0, -1) : text);
      }
      yield withNewlines(held + decoder.decode());
    },
  };
}
