import { errorMessage, Refusal } from '@leadline/domain';
import { outboundAgents, refusalBehind } from '@leadline/runtime';
import got, { type RetryObject } from 'got';
import { LIMITS, tooLarge } from '../limits';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, SourceFault, type FeedContext } from './built-in';
import type { Reply } from './connector';
import { describeStatus } from './reply';
import { redactUrl } from './secrets';

const PASSING_STATUSES = [408, 429, 500, 502, 503, 504, 521, 522, 524];
const LONGEST_WAIT_MILLISECONDS = 120_000;
/** Lists the private addresses, ranges and host names that feeds sent through the API may reach. */
const ALLOWED_ADDRESSES = 'LEADLINE_ALLOWED_FEED_ADDRESSES';

export interface Request {
  url: string;
  headers: Record<string, string>;
  timeoutSeconds?: number;
  retries?: number;
}

/** A delay of zero ends the retries. A rate limit that names no wait gets a minute in all, since that is the usual window. */
function retryDelay({ computedValue, retryAfter, error }: RetryObject): number {
  return retryAfter === undefined && error.response?.statusCode === 429 ? computedValue * 4 : computedValue;
}

/** A feed that was sent through the API reaches only public addresses. */
function agentsFor({ trusted, env }: FeedContext): ReturnType<typeof outboundAgents> {
  const allowed = env[ALLOWED_ADDRESSES]?.split(/[\s,]+/).filter(Boolean) ?? [];
  return outboundAgents(trusted ? undefined : { allowed, variable: ALLOWED_ADDRESSES });
}

async function send(
  { url, headers, timeoutSeconds, retries }: Request,
  context: FeedContext,
): Promise<Omit<Reply, 'json'>> {
  const { origin, protocol } = new URL(url);
  const pending = got(url, {
    headers: { 'user-agent': 'leadline', ...headers },
    responseType: 'buffer',
    // The reader decompresses, under its limits.
    decompress: false,
    throwHttpErrors: false,
    enableUnixSockets: false,
    signal: context.signal,
    agent: await agentsFor(context),
    timeout: { request: (timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000 },
    retry: {
      limit: retries ?? DEFAULT_RETRIES,
      statusCodes: PASSING_STATUSES,
      maxRetryAfter: LONGEST_WAIT_MILLISECONDS,
      calculateDelay: retryDelay,
    },
    hooks: {
      beforeRedirect: [
        (options) => {
          const target = new URL(options.url ?? url);
          if (protocol === 'https:' && target.protocol !== protocol)
            throw new Error('it redirects from HTTPS to plain HTTP');
          if (target.origin === origin) return;
          // Any of the feed's headers may hold a key, which is not for another host.
          const own = Object.keys(headers)
            .map((name) => name.toLowerCase())
            .filter((name) => !name.startsWith('accept'));
          for (const name of own) options.headers[name] = undefined;
        },
      ],
    },
  });
  return new Promise((resolve, reject) => {
    pending
      .on('downloadProgress', ({ transferred, total = 0 }) => {
        if (Math.max(transferred, total) <= LIMITS.documentBytes) return;
        reject(tooLarge(LIMITS.documentBytes, `The reply from ${redactUrl(url)}`));
        pending.cancel();
      })
      .then(
        (response) => resolve({ status: response.statusCode, headers: response.headers, body: response.rawBody }),
        reject,
      );
  });
}

export async function get(request: Request, context: FeedContext): Promise<Reply> {
  const place = redactUrl(request.url);
  if (!/^https?:\/\//i.test(request.url) || !URL.canParse(request.url))
    throw new Refusal(`${place} is not an HTTP or HTTPS URL`);
  const reply = await send(request, context).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    const refusal = refusalBehind(error);
    if (refusal) throw new Refusal(`${place} was not fetched: ${refusal.message}`);
    throw new SourceFault(
      `${place} could not be fetched: ${errorMessage(error) || String((error as { code?: string }).code)}`,
    );
  });
  if (reply.status >= 500 || PASSING_STATUSES.includes(reply.status))
    throw new SourceFault(describeStatus(place, reply));
  return {
    ...reply,
    json() {
      if (reply.status >= 300) throw new Refusal(describeStatus(place, reply));
      try {
        return JSON.parse(new TextDecoder().decode(reply.body)) as unknown;
      } catch {
        throw new SourceFault(`${place} did not answer with JSON`);
      }
    },
  };
}
