import type { FeedReport } from '@leadline/domain';
import type { Command } from 'commander';
import { print, table } from '../output';
import { reportTrouble } from '../runner';
import { withRunner } from '../with-desk';

export function ingest(program: Command): void {
  program
    .command('ingest')
    .description('load every feed, or one')
    .argument('[feed]')
    .option('--restate', 'start a new estimated history, where changed values would otherwise be dated today')
    .action((feed: string | undefined, { restate }: { restate?: boolean }, command: Command) =>
      withRunner(command, async (runner) => {
        const result = await runner.result({ kind: 'ingest', feed, restate });
        print(command, result, () => describe(result.feeds));
        reportTrouble(result.feeds);
      }),
    );
}

function describe(feeds: FeedReport[]): string {
  const rows = feeds.flatMap(({ feed, loads }) =>
    loads.map(({ series, rows: count, change, source }) => [feed, series, count, change, source]),
  );
  const quiet = feeds.filter(({ loads, error }) => loads.length === 0 && error === undefined);
  return [
    ...(rows.length > 0 ? [table(['feed', 'series', 'rows', 'change', 'source'], rows)] : []),
    ...quiet.map(({ feed, sources }) => `${feed}: ${sources === 0 ? 'found nothing to read' : 'nothing new'}`),
  ].join('\n');
}
