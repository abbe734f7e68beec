import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect, type AddressInfo, type Server } from 'node:net';
import { certificateForLocalhost, startReceiver } from '@leadline/testing';
import got from 'got';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { outboundAgents } from './outbound';
import { isAllowedAddress } from './outbound-agent';

// No test may ask a real name server.
vi.mock('node:dns/promises', () => ({
  lookup: async (host: string) => {
    if (host === 'unknown.test') throw new Error('ENOTFOUND');
    return [{ address: '127.0.0.1', family: 4 }];
  },
}));
afterEach(() => vi.unstubAllEnvs());

async function listening(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** Answers plain requests itself, and tunnels to loopback whatever the name. */
async function startProxy() {
  const seen: string[] = [];
  const server = createServer((request, response) => response.end(`proxied ${seen.push(request.url!)}`));
  server.on('connect', ({ url, headers }, socket) => {
    seen.push(`CONNECT ${url} ${atob(headers['proxy-authorization'].slice(6))}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.on('error', () => undefined);
    socket.pipe(connect(Number(url.split(':')[1]), '127.0.0.1')).pipe(socket);
  });
  const url = `http://desk:secret@127.0.0.1:${await listening(server)}`;
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, url);
  return seen;
}

async function get(url: string, allowed?: string[], certificateAuthority?: Buffer) {
  const agent = await outboundAgents(allowed && { allowed, variable: 'ALLOW' });
  return got(url, { agent, retry: { limit: 0 }, https: { certificateAuthority } }).text();
}

it('tunnels HTTPS through the proxy, unless NO_PROXY names the host', async () => {
  const seen = await startProxy();
  const files = certificateForLocalhost();
  onTestFinished(files.remove);
  const [ca, cert, key] = [files.ca, files.cert, files.key].map((path) => readFileSync(path));
  const port = await listening(createTlsServer({ cert, key }, (_request, response) => response.end('data')));

  expect(await get(`https://localhost:${port}`, ['127.0.0.1'], ca)).toBe('data');
  expect(seen.splice(0)).toEqual([`CONNECT localhost:${port} desk:secret`]);
  await expect(get(`https://localhost:${port}`)).rejects.toThrow(/certificate/);
  seen.length = 0;
  vi.stubEnv('NO_PROXY', 'other.test,localhost');
  expect(await get(`https://localhost:${port}`, ['127.0.0.1'], ca)).toBe('data');
  expect(seen).toEqual([]);
});

it('keeps the guard in force behind a proxy', async () => {
  const seen = await startProxy();
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const { port } = new URL(receiver.url);

  for (const url of [receiver.url, `http://localhost:${port}`, `https://localhost:${port}`])
    await expect(get(url, [])).rejects.toThrow('127.0.0.1 is not a public address. To allow it, list it in ALLOW');
  await expect(get('http://unknown.test/a', [])).rejects.toThrow('cannot be checked');
  expect(seen).toEqual([]);

  await get('http://unknown.test/a', ['unknown.test']);
  await get('http://unknown.test/b');
  await get(`http://hooks.test:${port}/c`, ['127.0.0.0/8']);
  expect(seen).toEqual(['http://unknown.test/a', 'http://unknown.test/b', `CONNECT 127.0.0.1:${port} desk:secret`]);
  expect(receiver.received).toMatchObject([{ path: '/c', headers: { host: `hooks.test:${port}` } }]);
});

it('tells public addresses from the rest', () => {
  const allows = (address: string) => isAllowedAddress(address, ['10.4.0.0/16', 'fd00::1', 'hooks.test']);
  expect(['8.8.8.8', '2606:4700::1', '10.4.9.9', '::ffff:10.4.9.9', 'fd00::1'].filter(allows)).toHaveLength(5);
  const others = [
    '10.5.0.1',
    '127.0.0.1',
    '0.0.0.0',
    '169.254.1.1',
    '100.64.0.1',
    '::1',
    '::',
    '::ffff:127.0.0.1',
    '::7f00:1',
    'fd00::2',
  ];
  expect(others.filter(allows)).toEqual([]);
});
