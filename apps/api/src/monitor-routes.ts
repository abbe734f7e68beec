import { answers, OK, UNAVAILABLE, type MonitorRoutes } from '@leadline/host';
import { Registry } from 'prom-client';
import { deskMetrics } from './desk-metrics';

/** The API is always on, so it also speaks for the queues, whose workers may be scaled to zero. */
export const monitorRoutes: MonitorRoutes = (platform, registry) => {
  const { store } = platform;
  return {
    // The API serves signals without Redis, so only the database decides whether it is ready.
    '/readyz': async () => ((await answers(store.ping())) ? OK : UNAVAILABLE),
    '/metrics': async () => {
      const desk = (await answers(store.ping())) ? [await deskMetrics(platform)] : [];
      return [200, await Registry.merge([registry, ...desk]).metrics(), registry.contentType];
    },
    '/queues': async () => {
      const depths = (await store.monitoring.queues()).map(({ stage, waiting, active }) => [stage, waiting + active]);
      return [200, JSON.stringify(Object.fromEntries(depths)), 'application/json'];
    },
  };
};
