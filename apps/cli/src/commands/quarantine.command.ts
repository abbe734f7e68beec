import type { OperationsClient } from '@leadline/client';
import { Refusal, type LedgerQuery } from '@leadline/domain';
import type { Command } from 'commander';
import { amend } from '../amend';
import { ledgerId, pageOptions } from '../options';
import { print, sayNext, tableOf } from '../output';
import { abridged } from '../views/loads';
import { withClient, withRunner } from '../with-session';

const PAGE = 1000;

export function quarantine(program: Command): void {
  const group = program.command('quarantine').description('list suspect vintages, and release or drop them');
  pageOptions(group.command('list', { isDefault: true }))
    .description('list the vintages that are held, newest first')
    .option('--feed <name>', "only this feed's")
    .option('--all', 'those that were released, dropped or superseded too')
    .action(({ all, ...query }: LedgerQuery & { all?: boolean }, command: Command) =>
      withClient(command, async (client) => {
        const page = await client.ledger.quarantine({ ...query, status: all ? undefined : 'held' });
        const rows = page.entries.map(({ id, feed, series, vintage, source, status, reason }) => {
          return { id, feed, series, vintage, source, status, reason };
        });
        print(command, page, () => tableOf(rows) || 'Nothing is in quarantine.');
        sayNext(page);
      }),
    );
  const actions = [
    ['release', 'load suspect vintages after all', 'Released'],
    ['drop', 'keep suspect vintages out, and stop listing them', 'Dropped'],
  ] as const;
  for (const [action, description, done] of actions) {
    group
      .command(action)
      .description(description)
      .argument('[ids...]', 'the entries', (text, ids?: number[]) => [...(ids ?? []), ledgerId(text)])
      .option('--feed <name>', 'all that this feed has held')
      .action((ids: number[], { feed }: { feed?: string }, command: Command) => {
        if ((feed === undefined) === (ids.length === 0))
          throw new Refusal('Give either the ids that `leadline quarantine` lists, or --feed');
        return withRunner(command, async (runner) => {
          const entries = feed === undefined ? ids : await heldBy(runner.client, feed);
          await amend(command, runner, { action, entries }, `${done} ${abridged(entries.map(String))}`);
        });
      });
  }
}

async function heldBy(client: OperationsClient, feed: string): Promise<number[]> {
  const ids: number[] = [];
  let cursor: string | undefined;
  do {
    const { entries, next } = await client.ledger.quarantine({ feed, status: 'held', limit: PAGE, cursor });
    ids.push(...entries.map(({ id }) => id));
    cursor = next ?? undefined;
  } while (cursor !== undefined);
  if (ids.length === 0) throw new Refusal(`The feed ${feed} has nothing in quarantine`);
  return ids;
}
