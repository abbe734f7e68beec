import type { Command } from 'commander';
import { print } from '../output';
import { withDelivery } from '../with-session';

const REASON = ['--reason <text>', 'why; subscribers see this'] as const;

export function pause(program: Command): void {
  program
    .command('pause')
    .description('stop a strategy from publishing, and tell subscribers')
    .argument('<strategy>')
    .requiredOption(...REASON)
    .action((strategy: string, { reason }: { reason: string }, command: Command) =>
      withDelivery(command, async (admin) => {
        const paused = await admin.pause(strategy, reason);
        print(command, paused, () => `${strategy} is paused: ${paused.reason}`);
      }),
    );
  program
    .command('resume')
    .description('let a paused strategy publish again')
    .argument('<strategy>')
    .action((strategy: string, _: object, command: Command) =>
      withDelivery(command, async (admin) => {
        const result = await admin.resume(strategy);
        print(command, result, () =>
          result.wasPaused
            ? `${strategy} is resumed. \`leadline run ${strategy}\` publishes its current signal.`
            : `${strategy} was not paused.`,
        );
      }),
    );
  program
    .command('retract')
    .description('withdraw a signal for good, and tell subscribers')
    .argument('<signal>', 'its id')
    .requiredOption(...REASON)
    .action((id: string, { reason }: { reason: string }, command: Command) =>
      withDelivery(command, async (admin) => {
        const signal = await admin.retract(id, reason);
        print(command, signal, () => `Retracted the signal of ${signal.strategy} as of ${signal.asOf}.`);
      }),
    );
}
