import { STATUS_CODES } from 'node:http';
import type { Reply } from './connector';

/** The start of a reply's text, without markup. */
export function textOfReply({ body }: Pick<Reply, 'body'>): string {
  const text = new TextDecoder().decode(body.subarray(0, 4096));
  return text.includes('\ufffd')
    ? ''
    : text
        .replace(/<[^<>]*>|[\p{Cc}\s]/gu, ' ')
        .replace(/ +/g, ' ')
        .trim();
}

export function describeStatus(place: string, reply: Omit<Reply, 'json'>): string {
  const wait = reply.headers['retry-after'];
  // Whole words only: half of an echoed key would no longer be recognised and blanked out.
  const text = /^.{0,200}(?= |$)/.exec(textOfReply(reply))?.[0];
  const status = `${reply.status} ${STATUS_CODES[reply.status] ?? ''}`.trim();
  return `${place} answered ${status}${wait ? ` (Retry-After: ${String(wait)})` : ''}${text ? `: ${text}` : ''}`;
}
