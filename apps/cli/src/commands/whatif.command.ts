import { describeCall, differencesBetween, formatNumber, type WhatIf } from '@leadline/domain';
import type { Command } from 'commander';
import { date } from '../options';
import { print, table } from '../output';
import { withRunner } from '../with-session';

const MOST_INPUTS = 20;
const UNMOVED = 'Nothing moved. Where series are read together, a new period may count only once each of them has it.';

function describe({ strategy, simulated, topic, before, after, releases }: WhatIf): string {
  const supposed = releases.filter(({ value }) => value !== null);
  const shown = supposed.length > 0 ? supposed : releases.slice(0, MOST_INPUTS);
  const rows = shown.map(({ series, period, last, value }) => [
    series,
    period,
    formatNumber(last, 7),
    ...(value === null ? [] : [formatNumber(value, 7)]),
  ]);
  const now = `${strategy}${simulated ? ' on SIMULATED DATA' : ''}, on what is known by ${before.asOf}:\n  ${describeCall(before, topic)}`;
  if (supposed.length === 0)
    return [
      now,
      table(['input', 'next period', 'last value'], rows),
      'Suppose a next value with --set INPUT=VALUE.',
    ].join('\n\n');
  const isUnmoved = differencesBetween(before, { ...after, asOf: before.asOf }).length === 0;
  const then = `With ${supposed.length === 1 ? 'that release' : 'those releases'}${after.asOf === before.asOf ? '' : `, on ${after.asOf}`}:\n  ${describeCall(after, topic)}`;
  return [
    now,
    table(['input', 'next period', 'last value', 'supposed'], rows),
    then,
    ...(isUnmoved ? [UNMOVED] : []),
  ].join('\n\n');
}

export function whatIf(program: Command): void {
  program
    .command('whatif')
    .description('decide on all that is known today, and again with supposed next releases; stores nothing')
    .argument('<strategy>')
    .option('--set <series=value>', "suppose a series' next value; repeat it for more", (text, earlier?: string[]) => [
      ...(earlier ?? []),
      text,
    ])
    .option('--as-of <date>', 'use what was known by this day, which need not be a decision date', date)
    .action((name: string, options: { set?: string[]; asOf?: string }, command: Command) =>
      withRunner(command, async (runner) => {
        const route = 'GET /v1/strategies/{name}/whatif';
        let reply = await runner.client.request(route, { name, ...options });
        while ('run' in reply)
          reply = await runner.client.request(route, { name, run: (await runner.follow(reply.run)).id });
        const answer = reply;
        print(command, answer, () => describe(answer));
      }),
    );
}
