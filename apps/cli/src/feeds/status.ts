import type { Command } from 'commander';
import { print, table } from '../output';
import { withClient } from '../with-session';

const toSeconds = (instant: string | null): string | null => instant && `${instant.slice(0, 19)}Z`;

export function showFeedStatus(command: Command): Promise<void> {
  return withClient(command, async (client) => {
    const feeds = await client.ledger.feedStatuses();
    const rows = feeds.map(({ feed, lastAttemptAt, lastSuccessAt, nextFetchAt, held, failed, outcome }) => [
      feed,
      ...[lastAttemptAt, lastSuccessAt, nextFetchAt].map(toSeconds),
      held,
      outcome && `${failed ? 'FAILED: ' : ''}${outcome.replaceAll('\n', '; ')}`,
    ]);
    print(command, { feeds }, () => table(['feed', 'last attempt', 'last success', 'next', 'held', 'outcome'], rows));
  });
}
