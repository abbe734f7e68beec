import type { Command } from 'commander';
import { print, table } from '../output';
import { withDesk } from '../with-desk';

const toSeconds = (instant: string | null): string | null => instant && `${instant.slice(0, 19)}Z`;

export function showFeedStatus(command: Command): Promise<void> {
  return withDesk(command, async (desk) => {
    const feeds = await desk.ledger.feedStatuses();
    const rows = feeds.map(({ feed, lastAttemptAt, lastSuccessAt, nextFetchAt, held, failed, outcome }) => [
      feed,
      ...[lastAttemptAt, lastSuccessAt, nextFetchAt].map(toSeconds),
      held,
      outcome && `${failed ? 'FAILED: ' : ''}${outcome.replaceAll('\n', '; ')}`,
    ]);
    print(command, { feeds }, () => table(['feed', 'last attempt', 'last success', 'next', 'held', 'outcome'], rows));
  });
}
