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

export async function serveUntilStopped(
  session: Session,
  address: Address,
  onReady?: (link: string) => Promise<void>,
): Promise<void> {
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
  addressOptions(program.command('serve'))
    .description('run all the services and the API in one process')
    .action((options: Address, command: Command) =>
      withSession(
        command,
        async (session) => {
          await (await import('../host')).startServices(session, [...STAGE_SERVICES, 'scheduler']);
          await serveUntilStopped(session, options);
        },
        { logLevel: 'warn' },
      ),
    );

  addressOptions(program.command('service'))
    .description('run one service of a cluster')
    .addArgument(new Argument('<name>').choices(SERVICES))
    .action(async (name: Service, options: Address, command: Command) => {
      if (!process.env.LEADLINE_DATABASE_URL)
        throw new Refusal(
          'One service alone needs LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL. Locally, use `leadline serve`',
        );
      const { platformOf, startApi, startServices } = await import('../host');
      await withSession(
        command,
        async (session) => {
          const stopped = untilStopped();
          if (name !== 'api') await startServices(session, name === 'ingestion' ? [name, 'scheduler'] : [name]);
          const url = name === 'api' ? await startApi(session, options) : undefined;
          platformOf(session).logger.info({ service: name, url }, 'ready');
          await stopped;
        },
        { logLevel: 'info' },
      );
    });
}
