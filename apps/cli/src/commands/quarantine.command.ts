import type { OperationsClient } from '@leadline/client';
import { Refusal, type HeldValues, type LedgerQuery } from '@leadline/domain';
import type { Command } from 'commander';
import { amend } from '../amend';
import { ledgerId, pageOptions } from '../options';
import { print, sayNext, table, formatTable } from '../output';
import { abridged } from '../views/loads';
import { withClient, withRunner } from '../with-session';

const PAGE = 1000;

const collectIds = (text: string, ids: number[] = []): number[] => [...ids, ledgerId(text)];

function describeEntry({ id, series, source, vintage, status, reason, changes, values }: HeldValues): string {
  // Values are shown in full, since a slip may be in any digit.
  const rows = values.map(({ period, stored, held }) => [
    period,
    `${stored ?? ''}`,
    `${held ?? ''}`,
    stored === held ? '' : '*',
  ]);
  return [
    `Entry ${id} is the ${vintage} vintage of ${series}, from ${source}. It is ${status}.`,
    reason,
    `It changes ${changes} ${changes === 1 ? 'period' : 'periods'}, marked with *.`,
    table(['period', 'stored', 'held', ''], rows),
  ].join('\n');
}

export function quarantine(program: Command): void {
  const group = program.command('quarantine').description('list suspect vintages, read them, and release or drop them');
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
        print(command, page, () => formatTable(rows) || 'Nothing is in quarantine.');
        sayNext(page);
      }),
    );
  group
    .command('show')
    .description('show held values beside the stored ones that their release would replace')
    .argument('<id>', 'the entry', ledgerId)
    .action((id: number, _: object, command: Command) =>
      withClient(command, async (client) => {
        const entry = await client.request('GET /v1/quarantine/{id}', { id: String(id) });
        print(command, entry, () => describeEntry(entry));
      }),
    );
  group
    .command('undo')
    .description('take released values out again, and put them back in quarantine')
    .argument('<ids...>', 'the entries', collectIds)
    .action((entries: number[], _: object, command: Command) =>
      withRunner(command, (runner) =>
        amend(command, runner, { action: 'undo', entries }, `Undid the release of ${abridged(entries.map(String))}`),
      ),
    );
  const actions = [
    ['release', 'load suspect vintages after all', 'Released'],
    ['drop', 'keep suspect vintages out, and stop listing them', 'Dropped'],
  ] as const;
  for (const [action, description, done] of actions) {
    group
      .command(action)
      .description(description)
      .argument('[ids...]', 'the entries', collectIds)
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
