import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { OperationsClient, StrategyView } from '@leadline/client';
import type { RunRequest, Signal } from '@leadline/domain';
import type { Command } from 'commander';
import { openBrowser } from '../browser';
import { workspaceOf } from '../options';
import { print, say } from '../output';
import { publishAll } from '../publish';
import { Runner } from '../runner';
import { STAGE_SERVICES } from '../service-names';
import { withSession } from '../with-session';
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
          const publication = await Runner.using(session.client, async (runner) => {
            await runner.ingest();
            const entries = await session.client.strategies();
            const clock = await endOfData(session.client, entries);
            if (clock) settings.clock ??= new Date(`${clock}T12:00Z`);
            say(
              `The example is in ${workspace}. Its clock is set to ${clock ?? 'today'}, where its data ends. Freight and market prices are simulated.\n`,
            );
            const published = await publishAll(command, runner, entries, clock);
            if (options.serve && !process.exitCode) await fillDashboard(runner, entries, published.signals);
            return published;
          });
          print(command, publication);
          if (options.serve && !process.exitCode) await serveUntilStopped(session, options, openBrowser);
        },
        { workspace },
      );
    });
}

/** The dashboard's charts come from these runs. The backtests reuse the refits behind the signals. */
async function fillDashboard(runner: Runner, entries: StrategyView[], signals: Signal[]): Promise<void> {
  const requests = entries
    .filter(({ name }) => signals.some(({ strategy }) => strategy === name))
    .flatMap(({ name: strategy, definition }): RunRequest[] => [
      { kind: 'backtest', strategy },
      // This study alone compares topologies, and it takes seconds.
      ...(definition?.study === 'ffa' ? [{ kind: 'study' as const, strategy }] : []),
    ]);
  for (const { strategy, request, error } of await Promise.all(requests.map((each) => runner.finish(each))))
    if (error !== null) say(`warning: no ${request.kind} of ${strategy ?? ''}: ${error}`);
}

/** The last release of a real input, but no later than the last day on which every input is fresh. */
async function endOfData(client: OperationsClient, entries: StrategyView[]): Promise<string | undefined> {
  const { CompiledStrategy } = await import('@leadline/strategy');
  const names = new Set(
    entries.flatMap(({ definition }) => (definition ? new CompiledStrategy(definition).requiredSeries : [])),
  );
  const inputs = (await client.listSeries()).filter(({ name }) => names.has(name));
  const releases = inputs.filter(({ simulated }) => !simulated).map(({ lastRelease }) => lastRelease);
  const last = releases.sort().at(-1);
  return last && [last, ...inputs.map(({ freshUntil }) => freshUntil)].sort()[0];
}
