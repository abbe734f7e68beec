import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import { Registry } from 'prom-client';
import { platformOf, type Address } from '../host';
import type { Session } from '../session';
import { answers, processMetrics } from './process-metrics';

type Reply = [status: number, body: string, type?: string];
type Routes = Record<string, () => Promise<Reply>>;

const [OK, UNAVAILABLE]: Reply[] = [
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

/** The API is always on, so it also speaks for the queues, whose workers may be scaled to zero. */
function apiRoutes(platform: Platform, registry: Registry): Routes {
  const { store } = platform;
  return {
    // It serves signals without Redis.
    '/readyz': async () => ((await answers(store.ping())) ? OK : UNAVAILABLE),
    '/metrics': async () => {
      const { deskMetrics } = await import('@leadline/api');
      const desk = (await answers(store.ping())) ? [await deskMetrics(platform)] : [];
      return [200, await Registry.merge([registry, ...desk]).metrics(), registry.contentType];
    },
    '/queues': async () => {
      const depths = (await store.monitoring.queues()).map(({ stage, waiting, active }) => [stage, waiting + active]);
      return [200, JSON.stringify(Object.fromEntries(depths)), 'application/json'];
    },
  };
}

/** Serves probes and metrics, without a key, until the session closes. Gives the port. */
export async function startMonitor(session: Session, { host, port }: Address, hasApi: boolean): Promise<number> {
  const platform = platformOf(session);
  const registry = processMetrics(platform);
  const routes = new Map(
    Object.entries({ ...workerRoutes(platform, registry), ...(hasApi && apiRoutes(platform, registry)) }),
  );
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
  session.onClose(async () => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  });
  return (server.address() as AddressInfo).port;
}
