import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { CSV, deliveries, fetched, SERIES, serve, underContract } from './source.fixture';

const feed = (url: string, more = {}) => ({ source: 'http', url, ...more });

describe('the http source', () => {
  it.each([
    ['etag', 'if-none-match', '"v1"'],
    ['last-modified', 'if-modified-since', 'Wed, 01 Jan 2020 00:00:00 GMT'],
  ])('asks again with its %s, unless its settings changed', async (header, condition, tag) => {
    const { url } = await serve((request, response) =>
      request.headers[condition] === tag
        ? response.writeHead(304).end()
        : response.writeHead(200, { [header]: tag, 'content-encoding': 'gzip' }).end(gzipSync(CSV)),
    );
    expect(await underContract(feed(url))).toEqual([SERIES]);
    const [{ source, cursor }] = await deliveries(feed(url));
    const cursors = { [source]: cursor! };
    expect(await deliveries(feed(url), { cursors })).toEqual([]);
    expect(await deliveries(feed(url, { read: { decimal: 'point' } }), { cursors })).toHaveLength(1);
  });

  it.concurrent.for(['503', '429', 'cut', 'silence'])(
    'tries again after %s',
    async (fault, { expect, onTestFinished }) => {
      const { url, requests } = await serve((_request, response, _url, count) => {
        if (count > 1) return response.end(CSV);
        if (fault === 'cut')
          return response.writeHead(200, { 'content-length': 99 }).write(CSV.slice(0, 18), () => response.destroy());
        return fault === 'silence' || response.writeHead(Number(fault), { 'retry-after': '1' }).end();
      }, onTestFinished);
      expect(await fetched(feed(url, { timeoutSeconds: 2 }))).toEqual([SERIES]);
      expect(requests).toHaveLength(2);
    },
  );

  it('gives up at once on a wait of an hour, and on a missing file', async () => {
    const { url, requests } = await serve((_request, response, { pathname }) =>
      pathname === '/busy' ? response.writeHead(429, { 'retry-after': '3600' }).end() : response.writeHead(404).end(),
    );
    await expect(deliveries(feed(`${url}/busy`))).rejects.toThrow('Retry-After: 3600');
    await expect(deliveries(feed(`${url}/gone`))).rejects.toThrow('404 Not Found');
    expect(requests).toHaveLength(2);
  });

  it('keeps secrets out of sources and errors', async () => {
    const env = { KEY: 'top/secret+1' };
    const { url } = await serve((request, response, { searchParams, pathname }) =>
      response.writeHead(Number(pathname.slice(1))).end(`bad ${searchParams.get('k')} in ${request.url}`),
    );
    const [delivery] = await deliveries(feed(`${url}/200?k=\${KEY}&token=typed`), { env });
    expect(delivery.source).toBe(`${url}/200?k=\${KEY}&token=***`);
    const failures = [
      delivery.read(),
      ...[403, 500].map((status) =>
        deliveries(feed(`${url}/${status}?k=\${KEY}&token=typed`, { retries: 0 }), { env }),
      ),
    ];
    for (const error of await Promise.all(failures.map((failure) => failure.catch((thrown) => thrown)))) {
      expect(inspect(error)).toContain('bad ***');
      expect(inspect(error, { depth: 9 })).not.toMatch(/secret\W+(?:2B)?1|typed/);
    }
  });

  it("does not repeat a server's echo of its path", async () => {
    const { url } = await serve((request, response) => response.writeHead(404).end(`Cannot GET ${request.url}`));
    await expect(deliveries(feed(`${url}/a1b2c3d4e5/x.csv`))).rejects.toThrow('Cannot GET /***/x.csv');
  });

  it('does not carry its headers to another host', async () => {
    const other = await serve((_request, response) => response.end(CSV));
    const { url, requests } = await serve((_request, response) =>
      response.writeHead(302, { location: other.url }).end(),
    );
    expect(await fetched(feed(url, { headers: { 'X-Key': '${KEY}' } }), { env: { KEY: 'secret' } })).toEqual([SERIES]);
    expect([requests[0].headers['x-key'], other.requests[0].headers['x-key']]).toEqual(['secret', undefined]);
  });

  it('refuses a reply that is too large before it arrives', async () => {
    const { url } = await serve((_request, response) =>
      response.writeHead(200, { 'content-length': 2 ** 30 }).write(CSV),
    );
    await expect(deliveries(feed(url))).rejects.toThrow(/128 MB/);
  });

  it('stops when it is told to', async () => {
    const controller = new AbortController();
    const { url } = await serve(() => controller.abort());
    await expect(deliveries(feed(url), { signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
  });

  it('gives a feed from the API only its own variables and allowed addresses', async () => {
    const { url, requests } = await serve((_request, response) => response.end(CSV));
    const env = { HOME: '/home', LEADLINE_FEED_KEY: 'secret' };
    await expect(deliveries(feed(`${url}?k=\${HOME}`), { env, trusted: false })).rejects.toThrow(/LEADLINE_FEED_/);
    await expect(deliveries(feed(url), { env, trusted: false })).rejects.toThrow(/not a public address/);
    expect(requests).toEqual([]);
    const allowing = { ...env, LEADLINE_ALLOWED_FEED_ADDRESSES: '127.0.0.1' };
    expect(await fetched(feed(`${url}?k=\${LEADLINE_FEED_KEY}`), { env: allowing, trusted: false })).toEqual([SERIES]);
  });
});
