import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { Refusal } from '@leadline/domain';
import { detect } from 'jschardet';
import type { Input } from './input';

export interface Text {
  encoding: string;
  /** The first 64 kB or so. */
  head: string;
  /** Lines end in \n, however the file ends them. */
  chunks(): AsyncIterable<string>;
}

/** What a decoder puts in place of bytes that are not of its encoding. */
export const UNDECODED = '\ufffd';

const withNewlines = (text: string): string => text.replace(/\r\r?\n|\r/g, '\n');

/** What spreadsheets save. A table has too few words to tell more code pages apart. */
const CANDIDATES = { ascii: 'utf-8', 'utf-8': 'utf-8', 'Windows-1252': 'windows-1252' } as Record<string, string>;

/** Decodes as the WHATWG standard does. Node 20's own decoder gets windows-1252 wrong. */
export function openText(input: Input, head: Buffer, stated?: string): Text {
  stated ??= CANDIDATES[detect(head, { detectEncodings: Object.keys(CANDIDATES) }).encoding ?? 'ascii'];
  const encoding = getBOMEncoding(head) ?? normalizeEncoding(stated);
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
