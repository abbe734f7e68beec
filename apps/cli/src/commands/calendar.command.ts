import type { Command } from 'commander';
import { integer } from '../options';
import { print } from '../output';
import { describeCalendar } from '../views/calendar';
import { withClient } from '../with-session';

export function calendar(program: Command): void {
  program
    .command('calendar')
    .description('show the releases that are due or overdue, and the coming decisions')
    .option('--days <n>', 'how far ahead to look (default: 31)', integer(0, 366))
    .action(async (request: { days?: number }, command: Command) => {
      const result = await withClient(command, (client) => client.request('GET /v1/calendar', request));
      print(command, result, () => describeCalendar(result));
    });
}
