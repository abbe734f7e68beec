import type { PageQuery } from '@leadline/domain';
import type { Command } from 'commander';
import { pageOptions } from '../options';
import { print, sayNext, formatTable } from '../output';
import { withClient } from '../with-session';

export function auditLog(program: Command): void {
  pageOptions(program.command('audit-log'))
    .description('show what operators have done, newest first')
    .action((query: PageQuery, command: Command) =>
      withClient(command, async (client) => {
        const page = await client.admin.auditLog(query);
        const rows = page.entries.map((entry) => ({ ...entry, details: JSON.stringify(entry.details) }));
        print(command, page, () => formatTable(rows) || 'The log is empty.');
        sayNext(page);
      }),
    );
}
