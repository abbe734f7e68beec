import type { Command } from 'commander';
import { print } from '../output';
import { describeReplication } from '../views/study';
import { withRunner } from '../with-session';

export function replicate(program: Command): void {
  program
    .command('replicate')
    .description(
      "run a study by its own protocol, peeks and all, beside the strategy's walk-forward; publishes nothing",
    )
    .argument('<strategy>')
    .option('--study-only', 'leave out the walk-forward')
    .action((strategy: string, { studyOnly }: { studyOnly?: boolean }, command: Command) =>
      withRunner(command, async (runner) => {
        await runner.ingest();
        const study = await runner.result({ kind: 'study', strategy });
        const walkForward = studyOnly ? undefined : await runner.result({ kind: 'backtest', strategy, search: true });
        print(command, { study, walkForward }, () => describeReplication(study, walkForward));
      }),
    );
}
