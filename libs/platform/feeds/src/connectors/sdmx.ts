import { Refusal, type FeedOf } from '@leadline/domain';
import { LIMITS, refuseBytesAbove } from '../limits';
import type { OwnConnector } from './built-in';
import type { Reply } from './connector';
import { conditionOf, cursorOf, expandHeaders, expandUrl } from './http';
import { describeStatus, textOfReply } from './reply';
import { redactUrl } from './secrets';

const SDMX_CSV = 'application/vnd.sdmx.data+csv;version=1.0.0, text/csv;q=0.9';
const EARLIEST_YEAR = 1900;

/** SDMX 2.1 answers an empty query with 404 and its error 100; later versions with 204. */
function isEmpty(reply: Reply): boolean {
  return reply.status === 204 || (reply.status === 404 && /no ?(?:results?|records?|data)/i.test(textOfReply(reply)));
}

/** Always asks for the whole history: `updatedAfter` would bring deletions, which a plain table cannot tell from gaps. */
export const fetchSdmx: OwnConnector<FeedOf<'sdmx'>> = async (feed, kit) => {
  const path = [feed.flow, feed.key]
    .map((part) => encodeURIComponent(part).replace(/%2[BC]/g, decodeURIComponent))
    .join('/');
  const template = `${feed.url.replace(/\/$/, '')}/data/${path}`;
  const source = redactUrl(template) + (feed.startPeriod ? `?startPeriod=${feed.startPeriod}` : '');
  const headers = { accept: SDMX_CSV, ...expandHeaders(feed.headers, kit) };
  const firstYear = feed.startPeriod ? Number.parseInt(feed.startPeriod, 10) : EARLIEST_YEAR;
  const lastYear = new Date().getUTCFullYear();
  const bodies: Uint8Array[] = [];

  /** Halves the years until the service finds the answer small enough. The outermost spans stay open. */
  async function fetchYears(from: number, to: number, condition = {}): Promise<Reply> {
    const url = new URL(expandUrl(template, kit));
    const start = from === firstYear ? feed.startPeriod : String(from);
    if (start) url.searchParams.set('startPeriod', start);
    if (to < lastYear) url.searchParams.set('endPeriod', String(to));
    const reply = await kit.get(url.href, { ...headers, ...condition });
    if (reply.status === 413 && from < to) {
      const middle = Math.floor((from + to) / 2);
      await fetchYears(from, middle);
      await fetchYears(middle + 1, to);
    } else if (reply.status === 200) {
      bodies.push(reply.body, Buffer.from('\n'));
      refuseBytesAbove(
        bodies.reduce((sum, body) => sum + body.length, 0),
        LIMITS.documentBytes,
        `The reply from ${source}`,
      );
    } else if (reply.status !== 304 && !isEmpty(reply)) {
      throw new Refusal(describeStatus(source, reply) + (reply.status === 413 ? '. Narrow the key' : ''));
    }
    return reply;
  }

  const reply = await fetchYears(firstYear, lastYear, conditionOf(kit.cursors[source]));
  if (bodies.length === 0) return [];
  const cursor = reply.status === 200 ? cursorOf(reply) : undefined;
  return [{ source, content: Buffer.concat(bodies), cursor, read: { missing: [], ...feed.read } }];
};
