import type { Command } from 'commander';
import { integer } from '../options';
import { print, table } from '../output';
import { requireResult } from '../runner';
import { withRunner } from '../with-session';

export function audit(program: Command): void {
  program
    .command('audit')
    .description('prove that no decision saw the future: scramble all later data, recompute with no cache, and compare')
    .argument('<strategy>')
    .option('--dates <n>', 'how many decision dates to sample', integer(1, 1000), 5)
    .action((strategy: string, { dates }: { dates: number }, command: Command) =>
      withRunner(command, async (runner) => {
        await runner.ingest();
        const backtest = await runner.finish({ kind: 'backtest', strategy });
        requireResult(backtest);
        const { client } = runner;
        const started = await client.request('POST /v1/backtests/{run}/audit', { run: backtest.id, dates });
        (await Promise.all(started.checks.map(({ run }) => runner.follow(run)))).forEach(requireResult);
        const report = await client.request('GET /v1/backtests/{run}/audit', { run: backtest.id });
        const { ok, checks } = report;
        const rows = checks.map(({ asOf, differences }) => [asOf, differences.at(0) ?? 'the same']);
        const verdict = ok
          ? 'passed: no sampled decision depends on later data'
          : 'FAILED: a decision depends on data released later, or on a period that had not begun';
        print(
          command,
          report,
          () => `${table(['as of', 'with the future scrambled'], rows)}\n\n${strategy} ${verdict}.`,
        );
        if (!ok) process.exitCode = 1;
      }),
    );
}
