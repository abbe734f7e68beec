import 'reflect-metadata';
import { Refusal } from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import type { Logger } from '@leadline/runtime';
import { Module, type DynamicModule, type LoggerService, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Service } from './service-names';
import type { Session } from './session';

/** Only a process that stays up runs the scheduler. */
type Part = Service | 'scheduler';

const MODULES: Record<Part, () => Promise<Type>> = {
  ingestion: async () => (await import('@leadline/ingestion')).IngestionModule,
  scheduler: async () => (await import('@leadline/ingestion')).SchedulerModule,
  features: async () => (await import('@leadline/features')).FeaturesModule,
  'hmm-trainer': async () => (await import('@leadline/hmm-trainer')).HmmTrainerModule,
  'ann-trainer': async () => (await import('@leadline/ann-trainer')).AnnTrainerModule,
  publisher: async () => (await import('@leadline/publisher')).PublisherModule,
  api: async () => (await import('@leadline/api')).ApiModule,
};

@Module({})
class HostModule {}

export interface Address {
  host: string;
  port: number;
}

export function platformOf({ platform }: Session): Platform {
  if (!platform)
    throw new Refusal('A server has this workspace already, or one is named by --server or LEADLINE_SERVER');
  return platform;
}

async function rootModule(session: Session, services: readonly Part[]): Promise<DynamicModule> {
  const platform = platformOf(session);
  const providers = [
    { provide: Platform, useValue: platform },
    { provide: StoreDesk, useValue: session.desk },
  ];
  const imports = await Promise.all(services.map((service) => MODULES[service]()));
  return { module: HostModule, global: true, imports, providers, exports: providers };
}

function nestLogger(logger: Logger): LoggerService {
  return {
    log: (message: unknown) => logger.debug(message),
    warn: (message: unknown) => logger.warn(message),
    error: (message: unknown) => logger.error(message),
  };
}

/** Runs the services in this process until the session closes. */
export async function startServices(session: Session, services: readonly Part[]): Promise<void> {
  const platform = platformOf(session);
  const app = await NestFactory.createApplicationContext(await rootModule(session, services), {
    logger: nestLogger(platform.logger),
    abortOnError: false,
  });
  session.onClose(async () => {
    await platform.stopWork();
    await app.close();
  });
}

/** Serves the API until the session closes, and gives its URL. Other local commands go through it meanwhile. */
export async function startApi(session: Session, { host, port }: Address): Promise<string> {
  const { logger, store } = platformOf(session);
  const { createHttpApp } = await import('@leadline/api');
  const app = await createHttpApp(await rootModule(session, ['api']), nestLogger(logger));
  session.onClose(() => app.close());
  await app.listen(port, host).catch((error: unknown) => {
    throw (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
      ? new Refusal(`Port ${port} is in use. Choose another with --port`)
      : error;
  });
  const url = await app.getUrl();
  if (session.lock) await session.lock.announce({ url, key: await store.keys.renew('local') });
  return url;
}
