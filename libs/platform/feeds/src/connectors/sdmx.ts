import { Refusal, type FeedOf } from '@leadline/domain';
import { LIMITS, refuseBytesAbove } from '../limits';
import type { BuiltInConnector } from './built-in';
import type { Reply } from './connector';
import { conditionalHeaders, cursorFromReply, expandHeaders, expandUrl } from './http';
import { describeStatus, textOfReply } from './reply';
import { redactUrl } from './secrets';

const SDMX_CSV = 'application/vnd.sdmx.data+csv;version=1.0.0, text/csv;q=0.9';
const EARLIEST_YEAR = 1900;

/** SDMX 2.1 answers an empty query with 404 and its error 100; later versions with 204. */
function isEmpty(reply: Reply): boolean {
  return reply.status === 204 || (reply.status === 404 && /no ?(?:results?|records?|data)/i.test(textOfReply(reply)));
}

const isXml = ({ status, body }: Reply): boolean =>
  status === 200 && new TextDecoder().decode(body.subarray(0, 100)).trimStart().startsWith('<');

/** Eurostat answers a large query with a ticket for fetching it later, where the standard has 413. */
function isTooLarge(reply: Reply): boolean {
  return reply.status === 413 || (isXml(reply) && /\bSUBMITTED\b/.test(textOfReply(reply)));
}

/** Always asks for the whole history: `updatedAfter` would bring deletions, which a plain table cannot tell from gaps. */
export const fetchSdmx: BuiltInConnector<FeedOf<'sdmx'>> = async (feed, kit) => {
  const path = [feed.flow, feed.key]
    .map((part) => encodeURIComponent(part).replace(/%2[BC]/g, decodeURIComponent))
    .join('/');
  const template = `${feed.url.replace(/\/$/, '')}/data/${path}`;
  const source = redactUrl(template) + (feed.startPeriod ? `?startPeriod=${feed.startPeriod}` : '');
  const headers = { accept: SDMX_CSV, ...expandHeaders(feed.headers, kit) };
  const firstYear = feed.startPeriod ? Number.parseInt(feed.startPeriod, 10) : EARLIEST_YEAR;
  const lastYear = new Date().getUTCFullYear();
  const bodies: Uint8Array[] = [];

  let formatParameter = false;

  /** The standard asks for CSV by a header. A service that ignores it, as Eurostat may, takes a parameter that others refuse. */
  async function getCsv(url: URL, condition: Record<string, string>): Promise<Reply> {
    if (formatParameter) url.searchParams.set('format', 'SDMX-CSV');
    const reply = await kit.get(url.href, { ...headers, ...(formatParameter && { accept: '*/*' }), ...condition });
    if (formatParameter || !([400, 406, 415].includes(reply.status) || isXml(reply))) return reply;
    formatParameter = true;
    const second = await getCsv(url, condition);
    // A 400 may be about the key, and the second refusal would then blame the parameter.
    return reply.status === 400 && second.status === 400 ? reply : second;
  }

  /** Halves the years until the service finds the answer small enough. The outermost spans stay open. */
  async function fetchYears(from: number, to: number, condition = {}): Promise<Reply> {
    const url = new URL(expandUrl(template, kit));
    const start = from === firstYear ? feed.startPeriod : String(from);
    if (start) url.searchParams.set('startPeriod', start);
    if (to < lastYear) url.searchParams.set('endPeriod', String(to));
    const reply = await getCsv(url, condition);
    if (isTooLarge(reply)) {
      if (from >= to) throw new Refusal(`${describeStatus(source, reply)}. Narrow the key`);
      const middle = Math.floor((from + to) / 2);
      await fetchYears(from, middle);
      await fetchYears(middle + 1, to);
    } else if (isXml(reply)) {
      throw new Refusal(`${source} answered with XML, so the service does not offer SDMX-CSV`);
    } else if (reply.status === 200) {
      bodies.push(reply.body, Buffer.from('\n'));
      refuseBytesAbove(
        bodies.reduce((sum, body) => sum + body.length, 0),
        LIMITS.documentBytes,
        `The reply from ${source}`,
      );
    } else if (reply.status !== 304 && !isEmpty(reply)) {
      throw new Refusal(describeStatus(source, reply));
    }
    return reply;
  }

  const reply = await fetchYears(firstYear, lastYear, conditionalHeaders(kit.cursors[source]));
  if (reply.status === 304) return [];
  // The whole history was asked for, so an empty result is never a mere lack of news.
  if (bodies.length === 0)
    throw new Refusal(`${source} has no series for its flow and key. One of them is wrong, or has been retired`);
  const cursor = !isTooLarge(reply) ? cursorFromReply(reply) : undefined;
  return [{ source, content: Buffer.concat(bodies), cursor, read: { missing: [], ...feed.read } }];
};
