import { describeCall } from '@leadline/domain';
import type { Command } from 'commander';
import { print } from '../output';
import { withRunner } from '../with-session';

export function replay(program: Command): void {
  program
    .command('replay')
    .description('recompute a signal from the data and settings that it had, with no cache')
    .argument('<signal>', 'its id')
    .action((signal: string, _: object, command: Command) =>
      withRunner(command, async (runner) => {
        const result = await runner.result({ kind: 'replay', signal });
        const { ok, published, differences } = result;
        print(command, result, () =>
          ok
            ? `Recomputed the same decision for ${published.asOf}: ${describeCall(published, result.topic)}`
            : ['The recomputed decision DIFFERS:', ...differences].join('\n  '),
        );
        if (!ok) process.exitCode = 1;
      }),
    );
}
