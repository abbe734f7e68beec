import { posix } from 'node:path';
import { Refusal, type FeedOf } from '@leadline/domain';
import type { BuiltInConnector, BuiltInKit } from './built-in';
import type { Reply } from './connector';
import { describeStatus } from './reply';
import { redactUrl, SECRET_PARAMETER } from './secrets';

export function expandUrl(template: string, kit: BuiltInKit): string {
  // A key typed into the URL itself may be echoed by the server.
  for (const [, name, value] of template.matchAll(/[?&]([^=&?]+)=([^&#$]+)/g))
    if (SECRET_PARAMETER.test(name)) kit.hide(value);
  const query = template.includes('?') ? template.indexOf('?') : Infinity;
  return kit.expand(template, (secret, position) => (position > query ? encodeURIComponent(secret) : secret));
}

export function expandHeaders(headers: Record<string, string> | undefined, kit: BuiltInKit): Record<string, string> {
  return Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name, kit.expand(value)]));
}

/** The header that asks whether anything has changed since this reply, as one line. */
export function cursorFromReply({ headers }: Reply): string | undefined {
  if (headers.etag) return `if-none-match: ${String(headers.etag)}`;
  return headers['last-modified'] ? `if-modified-since: ${String(headers['last-modified'])}` : undefined;
}

export function conditionalHeaders(cursor: string | undefined): Record<string, string> {
  const header = /^(if-[a-z-]+): (.+)$/.exec(cursor ?? '');
  return header ? { [header[1]]: header[2] } : {};
}

export const fetchHttp: BuiltInConnector<FeedOf<'http'>> = async (feed, kit) => {
  const source = redactUrl(feed.url);
  const headers = {
    'accept-encoding': 'gzip',
    ...conditionalHeaders(kit.cursors[source]),
    ...expandHeaders(feed.headers, kit),
  };
  const reply = await kit.get(expandUrl(feed.url, kit), headers);
  if (reply.status === 304 || reply.status === 204) return [];
  if (reply.status !== 200) throw new Refusal(describeStatus(source, reply));
  const fileName = kit.context.name + posix.extname(source.split('?')[0]);
  return [{ source, fileName, content: reply.body, cursor: cursorFromReply(reply) }];
};
