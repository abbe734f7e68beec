import type { RunView } from '@leadline/domain';
import type { Command } from 'commander';
import { print, table } from '../output';
import { withDesk } from '../with-desk';

export function runs(program: Command): void {
  program
    .command('runs')
    .description('list recent runs and their progress')
    .action((_: object, command: Command) =>
      withDesk(command, async (desk) => {
        const recent = await desk.runs();
        print(command, { runs: recent }, () => describe(recent));
      }),
    );
  program
    .command('cancel')
    .description('stop a run; the refits that it finished stay in the cache')
    .argument('<run>', 'its id, from `leadline runs`')
    .action((id: string, _: object, command: Command) =>
      withDesk(command, async (desk) => {
        const run = await desk.cancelRun(id);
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
