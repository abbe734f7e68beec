import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Receiver {
  url: string;
  /** What was answered with 2xx, in order. */
  received: { path: string; headers: Record<string, string>; body: string }[];
  /** By path: a status other than 204, or 0 to drop the connection. */
  answers: Map<string, number>;
  stop(): void;
}

/** A webhook receiver on a free loopback port. */
export async function startReceiver(): Promise<Receiver> {
  const received: Receiver['received'] = [];
  const answers: Receiver['answers'] = new Map();
  const server = createServer((request, response) => {
    const path = request.url ?? '';
    const status = answers.get(path) ?? 204;
    if (status === 0) return void request.destroy();
    void text(request).then((body) => {
      if (status < 300) received.push({ path, headers: request.headers as Record<string, string>, body });
      response.writeHead(status, { location: '/redirected' }).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, received, answers, stop: () => server.close().closeAllConnections() };
}
