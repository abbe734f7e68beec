import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import type { Registry } from 'prom-client';
import { answers, processMetrics } from './process-metrics';

type Reply = [status: number, body: string, type?: string];
type Routes = Record<string, () => Promise<Reply>>;
export type MonitorRoutes = (platform: Platform, registry: Registry) => Routes;

export interface Address {
  host: string;
  port: number;
}

export const [OK, UNAVAILABLE]: Reply[] = [
  [200, 'ok\n'],
  [503, 'unavailable\n'],
];

function workerRoutes(platform: Platform, registry: Registry): Routes {
  const { store, queue } = platform;
  return {
    // A restart cannot mend a database, so this asks only whether the process answers.
    '/livez': () => Promise.resolve(OK),
    '/readyz': async () => ((await answers(Promise.all([store.ping(), queue.ping()]))) ? OK : UNAVAILABLE),
    '/metrics': async () => [200, await registry.metrics(), registry.contentType],
  };
}

/** Serves probes and metrics, without a key, until it is closed. */
export async function startMonitor(
  platform: Platform,
  { host, port }: Address,
  ownRoutes?: MonitorRoutes,
): Promise<{ port: number; close(): Promise<void> }> {
  const registry = processMetrics(platform);
  const routes = new Map(Object.entries({ ...workerRoutes(platform, registry), ...ownRoutes?.(platform, registry) }));
  const answer = (path: string): Promise<Reply> =>
    routes
      .get(path)?.()
      .catch((error: unknown) => {
        platform.logger.warn({ path, err: error }, 'could not answer a monitor');
        return UNAVAILABLE;
      }) ?? Promise.resolve([404, `Try ${[...routes.keys()].join(', ')}\n`]);
  const server = createServer(({ url = '' }, response) => {
    void answer(url.split('?')[0]).then(([status, body, type = 'text/plain']) =>
      response.writeHead(status, { 'content-type': type }).end(body),
    );
  });
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
      ? new Refusal(`Port ${port} is in use. Choose another with --monitor-port`)
      : error;
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
