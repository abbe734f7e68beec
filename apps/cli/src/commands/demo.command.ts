import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { OperationsClient, StrategyView } from '@leadline/client';
import type { Command } from 'commander';
import { openBrowser } from '../browser';
import { workspaceFolder } from '../options';
import { print, say } from '../output';
import { publishAll } from '../publish';
import { INTERRUPTED, Runner } from '../runner';
import { STAGE_SERVICES } from '../service-names';
import type { Session } from '../session';
import { withSession } from '../with-session';
import { addressOptions, startServing, type AddressOptions } from './serve.command';

type DemoOptions = AddressOptions & { serve: boolean };

export function demo(program: Command): void {
  addressOptions(program.command('demo'))
    .description('run the example in ./leadline-demo, or in the folder given by -C, and open its dashboard')
    .option('--no-serve', 'serve no dashboard, and exit after the run')
    .action(async (options: DemoOptions, command: Command) => {
      const workspace = workspaceFolder(command, 'leadline-demo');
      if (!existsSync(join(workspace, 'strategies'))) await (await import('../example')).writeExample(workspace);
      await withSession(command, (session) => runDemo(command, session, workspace, options), { workspace });
    });
}

/** The dashboard opens as soon as the data is loaded, and fills as the signals arrive. */
async function runDemo(command: Command, session: Session, workspace: string, options: DemoOptions): Promise<void> {
  const { requirePlatform, startServices } = await import('../host');
  const { settings } = requirePlatform(session);
  await startServices(session, STAGE_SERVICES);
  await Runner.using(session.client, (runner) => runner.ingest());
  const entries = await session.client.strategies();
  const asOf = await endOfData(session.client, entries);
  if (asOf) settings.clock ??= new Date(`${asOf}T12:00Z`);
  say(
    `The example is in ${workspace}. Its clock is set to ${asOf ?? 'today'}, where its data ends. Freight and market prices are simulated.`,
  );
  const server = options.serve ? await startServing(session, options) : undefined;
  if (server) await openBrowser(server.link);
  say('');

  const publication = await Runner.using(session.client, (runner) =>
    publishAll(command, runner, entries, { asOf, afterSignal: server && ((entry) => drawCharts(runner, entry)) }),
  );
  print(command, publication);
  if (!server) return;
  if (process.exitCode !== INTERRUPTED)
    say(`\nThe dashboard is complete. In another terminal, try \`leadline -C ${workspace} calendar\`.`);
  await server.stopped;
}

/** A strategy's page draws its charts from these runs. The backtest reuses the refits behind the signal. */
async function drawCharts(
  runner: Runner,
  { name: strategy, definition }: Pick<StrategyView, 'name' | 'definition'>,
): Promise<void> {
  // This study alone compares topologies, and it takes only seconds.
  const kinds = definition?.study === 'ffa' ? (['backtest', 'study'] as const) : (['backtest'] as const);
  for (const { request, error } of await Promise.all(kinds.map((kind) => runner.finish({ kind, strategy }))))
    if (error !== null) say(`warning: no ${request.kind} of ${strategy}: ${error}`);
}

/** The last release of a real input on which no other input is stale, and no daily price is overdue. */
async function endOfData(client: OperationsClient, entries: StrategyView[]): Promise<string | undefined> {
  const { CompiledStrategy } = await import('@leadline/strategy');
  const names = new Set(
    entries.flatMap(({ definition }) => (definition ? new CompiledStrategy(definition).requiredSeries : [])),
  );
  const inputs = (await client.listSeries()).filter(({ name }) => names.has(name));
  const limit = inputs
    .map((input) => (input.frequency === 'daily' ? input.lastRelease : input.freshUntil))
    .sort()
    .at(0);
  const releases = inputs.filter(({ simulated }) => !simulated).map(({ lastRelease }) => lastRelease);
  return releases.sort().findLast((release) => limit !== undefined && release <= limit) ?? limit;
}
