import { Option, type Command } from 'commander';
import { integer, pageOptions } from '../options';
import { print, sayNext } from '../output';
import { signalTable } from '../views/signal';
import { withClient } from '../with-session';

interface Options {
  latest?: boolean;
  follow?: boolean;
  after?: number;
  limit: number;
  cursor?: string;
}

export function signals(program: Command): void {
  pageOptions(program.command('signals'))
    .description('show published signals, newest first')
    .argument('[strategy]')
    .option('--latest', "only each strategy's latest decision")
    .addOption(
      new Option('-f, --follow', 'print signals, retractions and pauses as they come').conflicts(['latest', 'cursor']),
    )
    .addOption(
      new Option('--after <sequence>', 'follow from this event; 0 replays everything')
        .argParser(integer(0, 999_999_999))
        .implies({ follow: true }),
    )
    .action(
      async (strategy: string | undefined, { latest, limit, cursor, follow, after }: Options, command: Command) => {
        if (follow) return (await import('../follow')).follow(command, strategy, after);
        return withClient(command, async (client) => {
          const page = latest
            ? { signals: await client.latestSignals(strategy), next: null }
            : await client.signals({ strategy, limit, cursor });
          print(command, page, () =>
            page.signals.length > 0
              ? signalTable(page.signals)
              : 'There is no signal to show. `leadline run` publishes them.',
          );
          sayNext(page);
        });
      },
    );
}
