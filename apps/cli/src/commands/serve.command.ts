import { Argument, type Command } from 'commander';
import type { Address } from '../host';
import { integer, workspaceFolder } from '../options';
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

/** Serves the API until the session closes, and prints the link that signs in. `stopped` resolves on Ctrl-C. */
export async function startServing(
  session: Session,
  address: Address,
): Promise<{ link: string; stopped: Promise<void> }> {
  const { keepMemorySteady, untilStopped } = await import('@leadline/runtime');
  keepMemorySteady();
  const stopped = untilStopped();
  const [{ requirePlatform, startApi }, { signInKey }] = await Promise.all([
    import('../host'),
    import('../sign-in-key'),
  ]);
  const url = await startApi(session, address);
  // A browser keeps the fragment to itself, so the key reaches no log.
  const link = `${url}/#key=${await signInKey(requirePlatform(session).store, session.lock?.stateFolder)}`;
  say(`\nLeadline is serving ${url}. Ctrl-C stops it.\nSign in as a reader: ${link}`);
  return { link, stopped };
}

export function serve(program: Command): void {
  serverOptions(program.command('serve'), 'none')
    .description('run all the services and the API in one process')
    .action((options: ServerOptions, command: Command) =>
      withSession(
        command,
        async (session) => {
          const { monitorAll, requirePlatform, startServices } = await import('../host');
          await (await import('@leadline/pipeline')).refuseUnsafeServers(requirePlatform(session));
          await startServices(session, [...STAGE_SERVICES, 'scheduler']);
          if (options.monitorPort !== undefined) await monitorAll(session, { ...options, port: options.monitorPort });
          const { stopped } = await startServing(session, options);
          await stopped;
        },
        { logLevel: 'warn' },
      ),
    );

  serverOptions(program.command('service'), 'a free one, which the log gives')
    .description('run one service of a cluster')
    .addArgument(new Argument('<name>').choices(SERVICES))
    .action(async (name: ServiceName, options: ServerOptions, command: Command) => {
      await (await import('../host')).runAlone(name, { ...options, workspace: workspaceFolder(command) });
    });
}
