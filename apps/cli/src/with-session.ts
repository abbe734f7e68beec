import type { OperationsClient } from '@leadline/client';
import type { Command } from 'commander';
import type { ModuleName } from './host';
import { globalOptions, workspaceFolder } from './options';
import { say } from './output';
import { Runner } from './runner';
import { STAGE_SERVICES } from './service-names';
import type { Session, SessionOptions } from './session';

/** Imports lazily, like everything heavy here, so that commands that need no store start quickly. */
export async function withSession<Result>(
  command: Command,
  work: (session: Session) => Promise<Result>,
  options?: Partial<SessionOptions>,
): Promise<Result> {
  const { openSession } = await import('./session');
  const session = await openSession({
    workspace: workspaceFolder(command),
    server: globalOptions(command).server,
    ...options,
  });
  try {
    return await work(session);
  } finally {
    await session.close();
  }
}

export function withClient<Result>(
  command: Command,
  work: (client: OperationsClient) => Promise<Result>,
): Promise<Result> {
  return withSession(command, ({ client }) => work(client));
}

/** For commands that start runs. In local mode, the five workers run in this process too. */
export function withRunner<Result>(command: Command, work: (runner: Runner) => Promise<Result>): Promise<Result> {
  return withSession(command, async (session) => {
    await startLocally(session, STAGE_SERVICES);
    return Runner.using(session.client, work);
  });
}

/** For commands that subscribers must hear of. In local mode, this process delivers the webhooks too. */
export function withDelivery<Result>(
  command: Command,
  work: (admin: OperationsClient['admin']) => Promise<Result>,
): Promise<Result> {
  return withSession(command, async (session) => {
    const result = await work(session.client.admin);
    if (session.lock && (await session.platform?.store.deliveries.pending()))
      await startLocally(session, ['publisher']);
    return result;
  });
}

async function startLocally(session: Session, services: readonly ModuleName[]): Promise<void> {
  if (!session.lock) return;
  const { requirePlatform, startServices } = await import('./host');
  // This step runs once the publisher has stopped, and so has made its last attempts.
  session.onClose(async () => {
    const pending = await requirePlatform(session).store.deliveries.pending();
    if (pending > 0)
      say(
        `warning: webhook deliveries not yet made: ${pending}. \`leadline serve\` or a later run tries again, and \`leadline webhooks log ID\` says why`,
      );
  });
  await startServices(session, services);
}
