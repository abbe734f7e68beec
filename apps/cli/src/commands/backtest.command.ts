import { Refusal } from '@leadline/domain';
import { Option, type Command } from 'commander';
import type { TableFormat } from '../export-tables';
import { date } from '../options';
import { print, say } from '../output';
import { requireResult } from '../runner';
import { describeBacktest } from '../views/backtest';
import { withRunner } from '../with-session';

interface Options {
  from?: string;
  to?: string;
  search?: boolean;
  decisions?: boolean;
  report?: string;
  export?: string;
  format?: TableFormat;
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
    .option('--export <dir>', 'write the decisions, features, trades and daily results as tables')
    .addOption(new Option('--format <format>', 'of the exported tables (default: csv)').choices(['csv', 'parquet']))
    .action((strategy: string, options: Options, command: Command) => {
      const { from, to, search, decisions, report, export: folder, format } = options;
      if (format !== undefined && folder === undefined) throw new Refusal('--format goes with --export DIR');
      return withRunner(command, async (runner) => {
        await runner.ingest();
        const run = await runner.finish({ kind: 'backtest', strategy, from, to, search });
        const result = requireResult(run);
        print(command, result, () => describeBacktest(result, decisions ?? false));
        if (report !== undefined) await (await import('../report')).writeReport(report, result, runner.client);
        if (folder === undefined) return;
        const tables = await runner.result({ kind: 'tables', backtest: run.id });
        const { exportTables } = await import('../export-tables');
        say(`Wrote ${(await exportTables(tables, folder, format ?? 'csv')).join(', ')}`);
      });
    });
}
