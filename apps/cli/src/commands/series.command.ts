import { Refusal, type SeriesSummary, type SeriesView } from '@leadline/domain';
import type { Command } from 'commander';
import { date } from '../options';
import { print, table } from '../output';
import { withDesk } from '../with-desk';

export function series(program: Command): void {
  program
    .command('series')
    .description('list the stored series, or show one')
    .argument('[name]')
    .option('--as-of <date>', 'show it as it was known on this date', date)
    .action((name: string | undefined, { asOf }: { asOf?: string }, command: Command) =>
      withDesk(command, async (desk) => {
        if (name === undefined) {
          if (asOf) throw new Refusal('--as-of needs the name of a series');
          const all = await desk.listSeries();
          return print(command, { series: all }, () => describeAll(all));
        }
        const view = await desk.series(name, asOf);
        print(command, view, () => describeOne(view));
      }),
    );
}

function describeAll(all: SeriesSummary[]): string {
  if (all.length === 0) return 'No series is stored yet. `leadline ingest` loads the feeds.';
  return table(
    ['series', 'feed', 'frequency', 'periods', 'first', 'last', 'released', 'revisions', 'release dates', 'notes'],
    all.map((each) => [
      each.name,
      each.feed,
      each.frequency,
      each.periods,
      each.first,
      each.last,
      each.lastRelease,
      each.revisions,
      each.trueVintages ? 'true vintages' : `estimated, ${each.lag}d`,
      [each.simulated && 'SIMULATED', each.stale && 'stale'].filter(Boolean).join(', '),
    ]),
  );
}

function describeOne({ name, frequency, simulated, asOf, observations }: SeriesView): string {
  const rows = observations.map(({ period, value, releasedOn, estimated }) => [
    period,
    String(value),
    `${releasedOn}${estimated ? ' (estimated)' : ''}`,
  ]);
  return `${name}, ${frequency}${simulated ? ', SIMULATED' : ''}, as known on ${asOf}\n\n${table(['period', 'value', 'released'], rows)}`;
}
