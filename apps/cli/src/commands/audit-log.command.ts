import type { PageQuery } from '@leadline/domain';
import type { Command } from 'commander';
import { pageOptions } from '../options';
import { print, sayNext, tableOf } from '../output';
import { withDesk } from '../with-desk';

export function auditLog(program: Command): void {
  pageOptions(program.command('audit-log'))
    .description('show what operators have done, newest first')
    .action((query: PageQuery, command: Command) =>
      withDesk(command, async (desk) => {
        const page = await desk.admin.auditLog(query);
        const rows = page.entries.map((entry) => ({ ...entry, details: JSON.stringify(entry.details) }));
        print(command, page, () => tableOf(rows) || 'The log is empty.');
        sayNext(page);
      }),
    );
}
