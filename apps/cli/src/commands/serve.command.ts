import { setFlagsFromString } from 'node:v8';
import { Refusal } from '@leadline/domain';
import { Argument, type Command } from 'commander';
import type { Address } from '../host';
import { integer } from '../options';
import { say } from '../output';
import { SERVICES, STAGE_SERVICES, type Service } from '../service-names';
import type { Session } from '../session';
import { untilStopped } from '../until-stopped';
import { withSession } from '../with-desk';

export type AddressOptions = Address;

export function addressOptions(command: Command): Command {
  return command
    .option('--port <n>', 'the port to listen on; 0 takes a free one', integer(0, 65_535), 4600)
    .option('--host <address>', 'the address to listen on', '127.0.0.1');
}

type ServerOptions = Address & { monitorPort?: number };

function serverOptions(command: Command, monitorDefault: string): Command {
  return addressOptions(command).option(
    '--monitor-port <n>',
    `the port for /livez, /readyz and /metrics (default: ${monitorDefault})`,
    integer(0, 65_535),
  );
}

/** V8 would let garbage reach three times the live heap, which a pod's memory limit would have to cover. */
function keepMemorySteady(): void {
  setFlagsFromString('--heap-growing-percent=50');
}

/** Started last, so that an answer means that the process is up. */
async function monitor(session: Session, { host, monitorPort = 0 }: ServerOptions, hasApi: boolean): Promise<number> {
  return (await import('../monitor/monitor')).startMonitor(session, { host, port: monitorPort }, hasApi);
}

export async function serveUntilStopped(
  session: Session,
  address: Address,
  onReady?: (link: string) => Promise<void>,
): Promise<void> {
  keepMemorySteady();
  const stopped = untilStopped();
  const { platformOf, startApi } = await import('../host');
  const url = await startApi(session, address);
  // A browser keeps the fragment to itself, so the key reaches no log.
  const link = `${url}/#key=${await platformOf(session).store.keys.renew('sign-in')}`;
  say(`\nLeadline is serving ${url}. Ctrl-C stops it.\nSign in, as a reader until the next start: ${link}`);
  await onReady?.(link);
  await stopped;
}

export function serve(program: Command): void {
  serverOptions(program.command('serve'), 'none')
    .description('run all the services and the API in one process')
    .action((options: ServerOptions, command: Command) =>
      withSession(
        command,
        async (session) => {
          const { platformOf, startServices } = await import('../host');
          await (await import('@leadline/operations')).refuseUnsafeServers(platformOf(session));
          await startServices(session, [...STAGE_SERVICES, 'scheduler']);
          if (options.monitorPort !== undefined) await monitor(session, options, true);
          await serveUntilStopped(session, options);
        },
        { logLevel: 'warn' },
      ),
    );

  serverOptions(program.command('service'), 'a free one, which the log gives')
    .description('run one service of a cluster')
    .addArgument(new Argument('<name>').choices(SERVICES))
    .action(async (name: Service, options: ServerOptions, command: Command) => {
      if (!process.env.LEADLINE_DATABASE_URL)
        throw new Refusal(
          'One service alone needs LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL. Locally, use `leadline serve`',
        );
      const { platformOf, startApi, startServices } = await import('../host');
      await withSession(
        command,
        async (session) => {
          keepMemorySteady();
          const stopped = untilStopped();
          const platform = platformOf(session);
          platform.logger.setBindings({ service: name });
          await (await import('@leadline/operations')).refuseUnsafeServers(platform);
          if (name !== 'api') await startServices(session, name === 'ingestion' ? [name, 'scheduler'] : [name]);
          const url = name === 'api' ? await startApi(session, options) : undefined;
          platform.logger.info({ url, monitorPort: await monitor(session, options, name === 'api') }, 'ready');
          await stopped;
        },
        { logLevel: 'info' },
      );
    });
}
