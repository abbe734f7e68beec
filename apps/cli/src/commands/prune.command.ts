import { MAX_KEEP_DAYS, type PruneRequest } from '@leadline/domain';
import type { Command } from 'commander';
import { integer } from '../options';
import { print, table } from '../output';
import { withClient } from '../with-session';

export function prune(program: Command): void {
  program
    .command('prune')
    .description('remove old runs, deliveries and cached work now; never what a signal needs')
    .option('--keep-days <n>', 'keep what is younger (default: LEADLINE_KEEP_DAYS, or 120)', integer(0, MAX_KEEP_DAYS))
    .option('--dry-run', 'count, and remove nothing')
    .action(async (request: PruneRequest, command: Command) => {
      const pruning = await withClient(command, ({ upkeep }) => upkeep.prune(request));
      print(command, pruning, () => table(['', request.dryRun ? 'would go' : 'removed'], Object.entries(pruning)));
    });
}
