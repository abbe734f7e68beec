import type { Explanation, Signal } from '@leadline/domain';
import type { Command } from 'commander';
import { format, print, table, tableOf } from '../output';
import { withRunner } from '../with-desk';

export function explain(program: Command): void {
  program
    .command('explain')
    .description('say what moved a signal since the decision before it')
    .argument('<signal>', 'its id')
    .action((id: string, _: object, command: Command) =>
      withRunner(command, async (runner) => {
        const signal = await runner.desk.signal(id);
        const explanation = await runner.result({ kind: 'explain', signal: id });
        print(command, { ...explanation, simulated: signal.simulated }, () => describe(signal, explanation));
      }),
    );
}

function describe(signal: Signal, explanation: Explanation): string {
  const { measure, asOf, previousAsOf, value, previousValue, inputs, refitEffect, jointEffect, releases } = explanation;
  const move =
    previousValue === null
      ? `is ${format(value)} on ${asOf}, with no decision just before`
      : `went from ${format(previousValue)} on ${previousAsOf ?? ''} to ${format(value)} on ${asOf}`;
  const rows = [
    ...inputs.map((input) => [input.name, input.previousValue, input.value, input.effect]),
    ['(new parameters)', null, null, refitEffect],
    ['(inputs together)', null, null, jointEffect],
  ];
  const news = releases.length > 0 ? `Released in between\n${tableOf(releases)}` : 'Nothing was released in between.';
  return [
    `${signal.strategy}: ${signal.summary}`,
    `The ${measure} ${move}.`,
    table(['input', 'before', 'now', 'effect'], rows),
    news,
  ].join('\n\n');
}
