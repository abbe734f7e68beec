import { differencesBetween, REPEATABILITY, type Decision } from '@leadline/domain';
import type { Command } from 'commander';
import { integer } from '../options';
import { print, table } from '../output';
import { resultOf } from '../runner';
import { withRunner } from '../with-desk';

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
        const { decisions, simulated } = resultOf(backtest);
        const entry = (await runner.desk.strategies()).find(({ name }) => name === strategy);
        const tolerance = REPEATABILITY[entry?.definition?.network?.device ?? 'cpu'];
        const checks = await Promise.all(
          spreadOver(decisions, dates).map(async (decision) => {
            const { asOf } = decision;
            const scrambled = await runner.result({ kind: 'scrambled', backtest: backtest.id, asOf });
            const differences = differencesBetween(decision, scrambled.decision, tolerance);
            return { asOf, ok: differences.length === 0, differences };
          }),
        );
        const ok = checks.every((check) => check.ok);
        const rows = checks.map(({ asOf, differences }) => [asOf, differences.at(0) ?? 'the same']);
        const verdict = ok
          ? 'passed: no sampled decision depends on later data'
          : 'FAILED: a decision depends on data released later, or on a period that had not begun';
        print(
          command,
          { ok, strategy, simulated, checks },
          () => `${table(['as of', 'with the future scrambled'], rows)}\n\n${strategy} ${verdict}.`,
        );
        if (!ok) process.exitCode = 1;
      }),
    );
}

/** From the middle of equal stretches, so that each has a past and a future. */
function spreadOver(decisions: Decision[], count: number): Decision[] {
  return [
    ...new Set(
      Array.from({ length: count }, (_, at) => decisions[Math.floor(((at + 0.5) * decisions.length) / count)]),
    ),
  ];
}
