import 'reflect-metadata';
import { Cache, Dispatcher, Platform, RunInputs, ThreadPool } from '@leadline/pipeline';
import { Logger, Settings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { WorkspaceSource } from '@leadline/workspace';
import {
  Module,
  type DynamicModule,
  type INestApplicationContext,
  type LoggerService,
  type Type,
  type ValueProvider,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';

@Module({})
class RootModule {}

/** The modules, with each of the process's connections ready to be injected by its type. */
export function rootModule(platform: Platform, imports: Type[], more: ValueProvider[] = []): DynamicModule {
  const { store, cache, pool } = platform;
  const providers: ValueProvider[] = [
    { provide: Platform, useValue: platform },
    { provide: Settings, useValue: platform.settings },
    { provide: Logger, useValue: platform.logger },
    { provide: Store, useValue: store },
    { provide: WorkspaceSource, useValue: platform.workspace },
    { provide: Cache, useValue: cache },
    { provide: Dispatcher, useValue: platform.dispatcher },
    { provide: ThreadPool, useValue: pool },
    { provide: RunInputs, useValue: new RunInputs(store, cache, pool) },
    ...more,
  ];
  return { module: RootModule, global: true, imports, providers, exports: providers };
}

export function nestLogger(logger: Logger): LoggerService {
  return {
    log: (message: unknown) => logger.debug(message),
    warn: (message: unknown) => logger.warn(message),
    error: (message: unknown) => logger.error(message),
  };
}

/** Runs modules that serve no HTTP in this process, until the result is closed. */
export function startModules(platform: Platform, modules: Type[]): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(rootModule(platform, modules), {
    logger: nestLogger(platform.logger),
    abortOnError: false,
  });
}
