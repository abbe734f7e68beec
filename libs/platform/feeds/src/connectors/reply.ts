import { STATUS_CODES } from 'node:http';
import type { Reply } from './connector';

const SHORTEST_TOKEN = 8;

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

/** Servers echo what they were asked for, and the path or the query may hold a token. */
function withoutEcho(text: string, url: string): string {
  const parts = url.replace(/^\w+:\/\/[^/?#]*/, '').split(/[/?&=#]/);
  return parts
    .filter((part) => part.length >= SHORTEST_TOKEN)
    .reduce((rest, part) => rest.replaceAll(part, '***'), text);
}

export function describeStatus(place: string, reply: Omit<Reply, 'json'>): string {
  const wait = reply.headers['retry-after'];
  // Whole words only: half of an echoed key would no longer be recognised and blanked out.
  const text = /^.{0,200}(?= |$)/.exec(withoutEcho(textOfReply(reply), place))?.[0];
  const status = `${reply.status} ${STATUS_CODES[reply.status] ?? ''}`.trim();
  return `${place} answered ${status}${wait ? ` (Retry-After: ${String(wait)})` : ''}${text ? `: ${text}` : ''}`;
}
