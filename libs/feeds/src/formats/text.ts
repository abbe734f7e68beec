import { isUtf8 } from 'node:buffer';
import { Refusal } from '@leadline/domain';
import iconv from 'iconv-lite';
import type { Input } from './input';

export interface Text {
  encoding: string;
  /** The first 64 kB or so. */
  head: string;
  /** Lines end in \n, however the file ends them. */
  chunks(): AsyncIterable<string>;
}

/** The three that spreadsheets save. A table has too few words for a statistical detector, which takes Größe for Japanese. */
function encodingOf(head: Buffer): string {
  if (head[0] + head[1] === 0xff + 0xfe) return head[0] === 0xff ? 'utf-16le' : 'utf-16be';
  // The head may stop inside a character, but a line does not.
  return isUtf8(head.subarray(0, head.length < 65_536 ? undefined : head.lastIndexOf('\n') + 1))
    ? 'utf-8'
    : 'windows-1252';
}

export function openText(input: Input, head: Buffer, encoding = encodingOf(head)): Text {
  if (!iconv.encodingExists(encoding)) throw new Refusal(`the encoding ${JSON.stringify(encoding)} is not known`);
  const withNewlines = (text: string): string => text.replace(/\r\r?\n|\r/g, '\n');
  return {
    encoding,
    head: withNewlines(iconv.decode(head, encoding)),
    async *chunks() {
      const decoder = iconv.getDecoder(encoding);
      let held = '';
      for await (const chunk of input.chunks()) {
        const text = held + decoder.write(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
        // The \n of a \r\n may open the next chunk.
        held = text.endsWith('\r') ? '\r' : '';
        yield withNewlines(held ? text.slice(0, -1) : text);
      }
      yield withNewlines(held + (decoder.end() ?? ''));
    },
  };
}
