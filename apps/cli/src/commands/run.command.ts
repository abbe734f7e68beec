import type { Command } from 'commander';
import { date } from '../options';
import { print } from '../output';
import { publishAll } from '../publish';
import { withRunner } from '../with-session';

export function run(program: Command): void {
  program
    .command('run')
    .description('ingest, decide and publish, for every strategy or for one')
    .argument('[strategy]')
    .option('--as-of <date>', 'decide for the last scheduled date on or before this one', date)
    .action((strategy: string | undefined, { asOf }: { asOf?: string }, command: Command) =>
      withRunner(command, async (runner) => {
        await runner.ingest();
        const entries = strategy === undefined ? await runner.client.strategies() : [{ name: strategy }];
        const publication = await publishAll(command, runner, entries, { asOf });
        print(command, publication);
        if (strategy !== undefined && publication.signals.length === 0) process.exitCode = 1;
      }),
    );
}
