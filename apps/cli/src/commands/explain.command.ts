import { listCauses, type Explanation, type Signal } from '@leadline/domain';
import type { Command } from 'commander';
import { format, print, formatTable } from '../output';
import { withRunner } from '../with-session';

export function explain(program: Command): void {
  program
    .command('explain')
    .description('say what moved a signal since the one before it: new releases, revisions and the refit')
    .argument('<signal>', 'its id')
    .action((id: string, _: object, command: Command) =>
      withRunner(command, async (runner) => {
        const signal = await runner.client.signal(id);
        const explanation = await runner.client.explanation(id);
        print(command, { ...explanation, simulated: signal.simulated }, () => describe(signal, explanation));
      }),
    );
}

function describe({ strategy, summary }: Signal, explanation: Explanation): string {
  const { measure, asOf, previousAsOf, value, previousValue, inputs } = explanation;
  const move =
    previousValue === null
      ? `is ${format(value)} on ${asOf}, with no earlier decision to compare`
      : `went from ${format(previousValue)} on ${previousAsOf ?? ''} to ${format(value)} on ${asOf}`;
  return [
    `${strategy}: ${summary}`,
    `The ${measure} ${move}.`,
    ...(previousValue === null ? [] : [formatTable(listCauses(explanation))]),
    formatTable(inputs.map((input) => ({ input: input.name, before: input.previousValue, now: input.value }))),
  ].join('\n\n');
}
