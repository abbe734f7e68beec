import { Refusal } from '@leadline/domain';
import {
  runService,
  startModules,
  startMonitor,
  type Address,
  type Service,
  type ServiceOptions,
} from '@leadline/host';
import type { Platform } from '@leadline/pipeline';
import type { Type } from '@nestjs/common';
import type { ServiceName } from './service-names';
import type { Session } from './session';

export type { Address };

/** Only a process that stays up runs the scheduler. */
export type ModuleName = Exclude<ServiceName, 'api'> | 'scheduler';

const APPLICATIONS = {
  ingestion: () => import('@leadline/ingestion'),
  features: () => import('@leadline/features'),
  'hmm-trainer': () => import('@leadline/hmm-trainer'),
  'ann-trainer': () => import('@leadline/ann-trainer'),
  publisher: () => import('@leadline/publisher'),
  api: () => import('@leadline/api'),
} satisfies Record<ServiceName, () => Promise<{ service: Service }>>;

const MODULES: Record<ModuleName, () => Promise<Type>> = {
  ingestion: async () => (await APPLICATIONS.ingestion()).IngestionModule,
  scheduler: async () => (await APPLICATIONS.ingestion()).SchedulerModule,
  features: async () => (await APPLICATIONS.features()).FeaturesModule,
  'hmm-trainer': async () => (await APPLICATIONS['hmm-trainer']()).HmmTrainerModule,
  'ann-trainer': async () => (await APPLICATIONS['ann-trainer']()).AnnTrainerModule,
  publisher: async () => (await APPLICATIONS.publisher()).PublisherModule,
};

export function requirePlatform({ platform }: Session): Platform {
  if (!platform)
    throw new Refusal('A server has this workspace already, or one is named by --server or LEADLINE_SERVER');
  return platform;
}

/** Runs one service alone, exactly as its own `main.ts` does. */
export async function runAlone(name: ServiceName, options: ServiceOptions): Promise<void> {
  await runService((await APPLICATIONS[name]()).service, options);
}

/** Runs the services' modules in this process until the session closes. */
export async function startServices(session: Session, names: readonly ModuleName[]): Promise<void> {
  const running = await startModules(requirePlatform(session), await Promise.all(names.map((name) => MODULES[name]())));
  session.onClose(() => running.close());
}

/** Serves the API until the session closes, and gives its URL. Other local commands go through it meanwhile. */
export async function startApi(session: Session, address: Address): Promise<string> {
  const platform = requirePlatform(session);
  const { url, close } = await (await APPLICATIONS.api()).service.start(platform, address);
  session.onClose(close);
  if (session.lock) await session.lock.announce({ url, key: await platform.store.keys.renew('local') });
  return url;
}

/** Serves the probes and metrics of a process that is all the services, until the session closes. */
export async function monitorAll(session: Session, address: Address): Promise<void> {
  const monitor = await startMonitor(
    requirePlatform(session),
    address,
    (await APPLICATIONS.api()).service.monitorRoutes,
  );
  session.onClose(() => monitor.close());
}
