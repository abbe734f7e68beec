import { Refusal } from '@leadline/domain';
import { Platform, refuseUnsafeServers } from '@leadline/pipeline';
import { createLogger, keepMemorySteady, readSettings, untilStopped } from '@leadline/runtime';
import { startMonitor, type Address, type MonitorRoutes } from './monitor';

export interface Running {
  /** Where the service answers HTTP, if it does. */
  url?: string;
  close(): Promise<void>;
}

/** One of the six applications, as its own `main.ts` and the `leadline` command both start it. */
export interface Service {
  name: string;
  start(platform: Platform, address: Address): Promise<Running>;
  /** Routes that it adds to the monitor port, or answers in its own way. */
  monitorRoutes?: MonitorRoutes;
}

export interface ServiceOptions extends Address {
  workspace: string;
  monitorPort?: number;
}

/** Runs one service of a cluster in this process, until it is told to stop. */
export async function runService(
  service: Service,
  { workspace, monitorPort = 0, ...address }: ServiceOptions,
): Promise<void> {
  if (!process.env.LEADLINE_DATABASE_URL)
    throw new Refusal(
      'One service alone needs LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL. Locally, use `leadline serve`',
    );
  keepMemorySteady();
  const settings = readSettings(workspace);
  const logger = createLogger(settings.logLevel ?? 'info').child({ service: service.name });
  const platform = await Platform.open(settings, logger);
  const stopped = untilStopped();
  const started: Running[] = [platform];
  try {
    await refuseUnsafeServers(platform);
    const running = await service.start(platform, address);
    started.push(running);
    // The monitor starts last, so that an answer from it means that the service is up.
    const monitor = await startMonitor(platform, { ...address, port: monitorPort }, service.monitorRoutes);
    started.push(monitor);
    logger.info({ url: running.url, monitorPort: monitor.port }, 'ready');
    await stopped;
  } finally {
    for (const part of started.reverse()) await part.close();
  }
}
