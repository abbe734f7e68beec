import type { Desk } from '@leadline/domain';
import type { Command } from 'commander';
import { globalsOf, workspaceOf } from './options';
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
  const session = await openSession({ workspace: workspaceOf(command), server: globalsOf(command).server, ...options });
  try {
    return await work(session);
  } finally {
    await session.close();
  }
}

export function withDesk<Result>(command: Command, work: (desk: Desk) => Promise<Result>): Promise<Result> {
  return withSession(command, ({ desk }) => work(desk));
}

/** For commands that start runs. In local mode, this process is the five services too. */
export function withRunner<Result>(command: Command, work: (runner: Runner) => Promise<Result>): Promise<Result> {
  return withSession(command, async (session) => {
    if (session.lock) {
      const { startServices } = await import('./host');
      await startServices(session, STAGE_SERVICES);
    }
    return Runner.using(session.desk, work);
  });
}
