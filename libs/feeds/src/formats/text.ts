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

/** Tables have too few words to tell more single-byte encodings apart. */
const DETECTABLE = /^(?:UTF-|windows-125[12]|ISO-8859-1$|Shift_JIS|GB18030|EUC-KR)/;

async function detectEncoding(head: Buffer): Promise<string> {
  // The head may stop inside a character, but a line does not.
  if (isUtf8(head.subarray(0, head.length < 65_536 ? undefined : head.lastIndexOf('\n') + 1))) return 'utf-8';
  const { analyse } = (await import('chardet')).default;
  const name = analyse(head).find((match) => DETECTABLE.test(match.name))?.name ?? 'windows-1252';
  return name === 'ISO-8859-1' ? 'windows-1252' : name.toLowerCase();
}

export async function openText(input: Input, head: Buffer, stated: string | undefined): Promise<Text> {
  const encoding = stated ?? (await detectEncoding(head));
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
