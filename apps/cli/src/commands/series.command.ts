import type { OperationsClient } from '@leadline/client';
import { Refusal, type Revision, type SeriesSummary, type SeriesView } from '@leadline/domain';
import type { Command } from 'commander';
import { date } from '../options';
import { print, table } from '../output';
import { withClient } from '../with-session';

interface Options {
  asOf?: string;
  feed?: string;
  revisions?: boolean;
  export?: string;
}

export function series(program: Command): void {
  program
    .command('series')
    .description('list the stored series and their freshness, show one, or export them')
    .argument('[name]')
    .option('--as-of <date>', 'as it was known on this date', date)
    .option('--feed <name>', "only this feed's series")
    .option('--revisions', 'show each value that a period has had')
    .option('--export <file>', 'write a .csv or .parquet file')
    .action((name: string | undefined, options: Options, command: Command) => {
      const { asOf, feed, revisions, export: path } = options;
      if (name !== undefined && feed !== undefined) throw new Refusal('Give the name of a series or --feed, not both');
      if (name === undefined && path === undefined && (asOf ?? revisions))
        throw new Refusal('--as-of and --revisions need the name of a series, or --export');
      return withClient(command, async (client) => {
        if (path !== undefined) {
          const { exportSeries } = await import('../feeds/export-series');
          const chosen = name === undefined ? await listed(client, feed) : [await client.series(name, asOf)];
          const rows = await exportSeries(client, { path, series: chosen, asOf, revisions });
          print(command, { path, series: chosen.length, rows }, () => `Wrote ${rows} rows to ${path}.`);
        } else if (name === undefined) {
          const all = await listed(client, feed);
          print(command, { series: all }, () => describeAll(all));
        } else {
          const view = await client.series(name, asOf);
          const rows = revisions && (await client.ledger.revisions(name, asOf));
          print(command, { ...view, revisions: rows }, () =>
            rows ? describeRevisions(view, rows) : describeOne(view),
          );
        }
      });
    });
}

async function listed(client: OperationsClient, feed: string | undefined): Promise<SeriesSummary[]> {
  const all = (await client.listSeries()).filter((each) => feed === undefined || each.feed === feed);
  if (feed !== undefined && all.length === 0) throw new Refusal(`No stored series is of a feed named ${feed}`);
  return all;
}

function describeTitle({ name, frequency, simulated, asOf }: SeriesView): string {
  return `${name}, ${frequency}${simulated ? ', SIMULATED' : ''}, as known on ${asOf}`;
}

function describeRevisions(view: SeriesView, all: Revision[]): string {
  const rows = all.flatMap(({ period, releasedOn, value, basis }, at) => {
    const earlier = at > 0 && all[at - 1].period === period ? all[at - 1].value : undefined;
    if (earlier === undefined || earlier === value) return [];
    return [[period, releasedOn, String(earlier ?? 'none'), String(value ?? 'dropped'), basis]];
  });
  const body = rows.length > 0 ? table(['period', 'revised', 'from', 'to', 'dated by'], rows) : 'No value was revised.';
  return `${describeTitle(view)}\n\n${body}`;
}

function describeAll(all: SeriesSummary[]): string {
  if (all.length === 0) return 'No series is stored yet. `leadline ingest` loads the feeds.';
  return table(
    [
      'series',
      'feed',
      'frequency',
      'periods',
      'first',
      'last',
      'released',
      'fresh until',
      'revisions',
      'release dates',
      'notes',
    ],
    all.map((each) => [
      each.name,
      each.feed,
      each.frequency,
      each.periods,
      each.first,
      each.last,
      each.lastRelease,
      each.freshUntil,
      each.revisions,
      each.trueVintages ? 'true vintages' : `estimated, ${each.lag}d`,
      [each.simulated && 'SIMULATED', each.stale && 'stale', each.feedDeleted && 'feed deleted']
        .filter(Boolean)
        .join(', '),
    ]),
  );
}

function describeOne(view: SeriesView): string {
  const rows = view.observations.map(({ period, value, releasedOn, estimated }) => [
    period,
    String(value),
    `${releasedOn}${estimated ? ' (estimated)' : ''}`,
  ]);
  return `${describeTitle(view)}\n\n${table(['period', 'value', 'released'], rows)}`;
}
