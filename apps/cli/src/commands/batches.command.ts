import type { BatchView, LedgerQuery } from '@leadline/domain';
import type { Command } from 'commander';
import { amend } from '../amend';
import { ledgerId, pageOptions } from '../options';
import { print, sayNext, formatTable } from '../output';
import { withClient, withRunner } from '../with-session';

export function batches(program: Command): void {
  const group = program.command('batches').description('list what was loaded, and withdraw a bad batch');
  pageOptions(group.command('list', { isDefault: true }))
    .description('list batches, newest first')
    .option('--feed <name>', "only this feed's")
    .action((query: LedgerQuery, command: Command) =>
      withClient(command, async (client) => {
        const page = await client.ledger.batches(query);
        print(command, page, () => formatTable(page.batches.map(toRow)) || 'There is no batch yet.');
        sayNext(page);
      }),
    );
  const actions = [
    ['withdraw', 'take a batch out of all later runs; nothing is deleted', 'Withdrew'],
    ['restore', 'undo a withdrawal', 'Restored'],
  ] as const;
  for (const [action, description, done] of actions) {
    group
      .command(action)
      .description(description)
      .argument('<id>', 'the batch', ledgerId)
      .action((batch: number, _: object, command: Command) =>
        withRunner(command, (runner) => amend(command, runner, { action, batch }, `${done} batch ${batch}`)),
      );
  }
}

function toRow({ id, createdAt, feed, kind, source, hash, ...rest }: BatchView): Record<string, string | number> {
  const { read, series, rows, status } = rest;
  return {
    id,
    at: createdAt.slice(0, 19) + 'Z',
    feed,
    kind,
    source,
    hash: hash.slice(0, 10),
    read,
    series,
    rows,
    status,
  };
}
