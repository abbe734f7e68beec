import type { Command } from 'commander';
import { integer } from '../options';
import { print, say } from '../output';
import { signalTable } from '../views/signal';
import { withDesk } from '../with-desk';

interface Options {
  latest?: boolean;
  limit: number;
  cursor?: string;
}

export function signals(program: Command): void {
  program
    .command('signals')
    .description('show published signals, newest first')
    .argument('[strategy]')
    .option('--latest', "only each strategy's latest decision")
    .option('--limit <n>', 'how many to show', integer(1, 1000), 100)
    .option('--cursor <next>', 'go on where an earlier page ended')
    .action((strategy: string | undefined, { latest, limit, cursor }: Options, command: Command) =>
      withDesk(command, async (desk) => {
        const page = latest
          ? { signals: await desk.latestSignals(strategy), next: null }
          : await desk.signals({ strategy, limit, cursor });
        print(command, page, () =>
          page.signals.length > 0
            ? signalTable(page.signals)
            : 'No signal has been published. `leadline run` publishes them.',
        );
        if (page.next) say(`There are older ones: --cursor ${page.next}`);
      }),
    );
}
