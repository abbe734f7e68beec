import type { Command } from 'commander';
import { date } from '../options';
import { print } from '../output';
import { describeBacktest } from '../views/backtest';
import { withRunner } from '../with-session';

interface Options {
  from?: string;
  to?: string;
  search?: boolean;
  decisions?: boolean;
  report?: string;
}

export function backtest(program: Command): void {
  program
    .command('backtest')
    .description('ingest, then walk a strategy forward and score it; publishes nothing')
    .argument('<strategy>')
    .option('--from <date>', 'show and score the decisions from this date', date)
    .option('--to <date>', 'the last decision date (default: where the data ends)', date)
    .option('--search', "run the strategy's search block even if it is not enabled")
    .option('--decisions', 'list every decision')
    .option('--report <file.html>', "write the dashboard's charts as one offline page")
    .action((strategy: string, { from, to, search, decisions, report }: Options, command: Command) =>
      withRunner(command, async (runner) => {
        await runner.ingest();
        const result = await runner.result({ kind: 'backtest', strategy, from, to, search });
        print(command, result, () => describeBacktest(result, decisions ?? false));
        if (report !== undefined) await (await import('../report')).writeReport(report, result, runner.client);
      }),
    );
}
