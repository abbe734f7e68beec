import type { Command } from 'commander';
import { print } from '../output';
import { describeComparison } from '../views/comparison';
import { withClient } from '../with-session';

export function compare(program: Command): void {
  program
    .command('compare')
    .description('set the stored backtests of strategies side by side, and test each against the one before it')
    .argument('<strategies...>')
    .option('--against <run>', 'test each against this backtest instead')
    .action(async (strategies: string[], { against }: { against?: string }, command: Command) => {
      const result = await withClient(command, (client) =>
        client.request('GET /v1/comparison', { strategies, against }),
      );
      print(command, result, () => describeComparison(result));
    });
}
