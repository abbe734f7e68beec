import type { FeedReport } from '@leadline/domain';
import type { Command } from 'commander';
import { print } from '../output';
import { reportFeedProblems } from '../runner';
import { abridged, loadTable } from '../views/loads';
import { withRunner } from '../with-session';

export function ingest(program: Command): void {
  program
    .command('ingest')
    .description('load every feed, or one; this publishes nothing')
    .argument('[feed]')
    .option('--restate', 'start a new estimated history, where changed values would otherwise be dated today')
    .action((feed: string | undefined, { restate }: { restate?: boolean }, command: Command) =>
      withRunner(command, async (runner) => {
        const result = await runner.result({ kind: 'ingest', feed, restate });
        print(command, result, () => describe(result.feeds));
        reportFeedProblems(result.feeds);
      }),
    );
}

function describe(feeds: FeedReport[]): string {
  const quiet = feeds.filter(({ loads, quarantined, error }) => loads.length + quarantined.length === 0 && !error);
  return [
    ...loadTable(feeds),
    ...quiet.map(({ feed, sources }) => `${feed}: ${sources === 0 ? 'found nothing to read' : 'nothing new'}`),
    ...feeds.flatMap(({ feed, stale }) => (stale.length > 0 ? `${feed}: stale: ${abridged(stale)}` : [])),
  ].join('\n');
}
