import { Argument, type Command } from 'commander';
import type { Address } from '../host';
import { integer, workspaceOf } from '../options';
import { say } from '../output';
import { SERVICES, STAGE_SERVICES, type ServiceName } from '../service-names';
import type { Session } from '../session';
import { withSession } from '../with-session';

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

export async function serveUntilStopped(
  session: Session,
  address: Address,
  onReady?: (link: string) => Promise<void>,
): Promise<void> {
  const { keepMemorySteady, untilStopped } = await import('@leadline/runtime');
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
          const { monitorAll, platformOf, startServices } = await import('../host');
          await (await import('@leadline/pipeline')).refuseUnsafeServers(platformOf(session));
          await startServices(session, [...STAGE_SERVICES, 'scheduler']);
          if (options.monitorPort !== undefined) await monitorAll(session, { ...options, port: options.monitorPort });
          await serveUntilStopped(session, options);
        },
        { logLevel: 'warn' },
      ),
    );

  serverOptions(program.command('service'), 'a free one, which the log gives')
    .description('run one service of a cluster')
    .addArgument(new Argument('<name>').choices(SERVICES))
    .action(async (name: ServiceName, options: ServerOptions, command: Command) => {
      await (await import('../host')).runAlone(name, { ...options, workspace: workspaceOf(command) });
    });
}
