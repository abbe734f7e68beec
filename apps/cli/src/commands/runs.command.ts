import type { RunView } from '@leadline/domain';
import type { Command } from 'commander';
import { print, table } from '../output';
import { withClient } from '../with-session';

export function runs(program: Command): void {
  program
    .command('runs')
    .description('list recent runs and their progress')
    .action((_: object, command: Command) =>
      withClient(command, async (client) => {
        const recent = await client.runs();
        print(command, { runs: recent }, () => describe(recent));
      }),
    );
  program
    .command('cancel')
    .description('stop a run; the refits that it finished stay in the cache')
    .argument('<run>', 'its id, from `leadline runs`')
    .action((id: string, _: object, command: Command) =>
      withClient(command, async (client) => {
        const run = await client.cancelRun(id);
        print(command, run, () => describe([run]));
      }),
    );
}

function describe(recent: RunView[]): string {
  return table(
    ['id', 'started', 'kind', 'strategy', 'status', 'note'],
    recent.map(({ id, createdAt, request, strategy, status, stage, progress, note, error }) => [
      id,
      createdAt.slice(0, 19),
      request.kind,
      strategy,
      status === 'running' ? `${stage} ${Math.round(progress * 100)}%` : status,
      note ?? error ?? '',
    ]),
  );
}
