import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseDay, type Desk, type Signal, type StrategyEntry } from '@leadline/domain';
import type { Command } from 'commander';
import { openBrowser } from '../browser';
import { workspaceOf } from '../options';
import { print, say } from '../output';
import { publishAll } from '../publish';
import { Runner } from '../runner';
import { STAGE_SERVICES } from '../service-names';
import { withSession } from '../with-desk';
import { addressOptions, serveUntilStopped, type AddressOptions } from './serve.command';

export function demo(program: Command): void {
  addressOptions(program.command('demo'))
    .description('run the example in ./leadline-demo, or in the folder given by -C, then open its dashboard')
    .option('--no-serve', 'exit after the run')
    .action(async (options: AddressOptions & { serve: boolean }, command: Command) => {
      const workspace = workspaceOf(command, 'leadline-demo');
      if (!existsSync(join(workspace, 'strategies'))) await (await import('../example')).writeExample(workspace);
      const { platformOf, startServices } = await import('../host');

      await withSession(
        command,
        async (session) => {
          const { settings } = platformOf(session);
          await startServices(session, STAGE_SERVICES);
          const publication = await Runner.using(session.desk, async (runner) => {
            await runner.ingest();
            const entries = await session.desk.strategies();
            const clock = await lastRealRelease(session.desk, entries);
            if (clock) settings.clock ??= parseDay(clock);
            say(
              `The example is in ${workspace}. Its clock is set to ${clock ?? 'today'}, the last release of its real series. Freight and market prices are simulated.\n`,
            );
            const published = await publishAll(command, runner, entries, clock);
            if (!process.exitCode) await backtestAll(runner, published.signals);
            return published;
          });
          print(command, publication);
          if (options.serve && !process.exitCode) await serveUntilStopped(session, options, openBrowser);
        },
        { workspace },
      );
    });
}

/** The dashboard's charts come from these. They reuse the refits behind the signals. */
async function backtestAll(runner: Runner, signals: Signal[]): Promise<void> {
  const runs = await Promise.all(signals.map(({ strategy }) => runner.finish({ kind: 'backtest', strategy })));
  for (const { strategy, error } of runs)
    if (error !== null) say(`warning: no backtest of ${strategy ?? ''}: ${error}`);
}

async function lastRealRelease(desk: Desk, entries: StrategyEntry[]): Promise<string | undefined> {
  const { Program } = await import('@leadline/strategy');
  const inputs = new Set(
    entries.flatMap(({ definition }) => (definition ? new Program(definition).requiredSeries : [])),
  );
  const series = (await desk.listSeries()).filter(({ name, simulated }) => inputs.has(name) && !simulated);
  return series
    .map(({ lastRelease }) => lastRelease)
    .sort()
    .at(-1);
}
