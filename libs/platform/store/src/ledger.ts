import { dayAt, formatDay, type BatchView, type Frequency, type SeriesInfo } from '@leadline/domain';
import { seriesInfo } from '@leadline/series';
import type { Delivered, History, HistorySummary, LoadPlan, StoredLoad } from '@leadline/series';
import { ArrivalsRepository } from './arrivals.repository';
import type { Connection } from './database';
import type { Series } from './generated/client';
import { copyRows, insertRows, readRows, type Stretch } from './observations';
import { OriginsRepository } from './origins.repository';
import { QuarantineRepository } from './quarantine.repository';

const NEWEST = 2 ** 31 - 1;
/** How much is read at once: enough to make round trips cheap, and little enough to hold in memory. */
const GROUP = { series: 200, rows: 200_000 };
const LOADS_AT_ONCE = 5000;

export type SeriesSettingsRow = SeriesInfo & { description: string | null };
export type StoredSeries = History & SeriesSettingsRow & { retired: boolean };
export type NewBatch = Pick<BatchView, 'feed' | 'kind' | 'source' | 'hash' | 'read'>;

/** One series' part in a batch. A plan without rows records that the source agreed with what was stored. */
export interface Addition {
  settings: SeriesSettingsRow;
  plan: Pick<LoadPlan, 'rows' | 'startsHistory' | 'change'>;
  /** Of the series' history once the plan is in it. Of a series' additions, only the last that has one counts. */
  summary?: HistorySummary;
  delivered?: Delivered;
}

export interface SourceState {
  source: string;
  hash: string;
  cursor: string | null;
}

export function toSeriesInfo(series: Series): SeriesInfo {
  return seriesInfo({ ...series, frequency: series.frequency as Frequency });
}

export function toSettingsRow(series: Series): SeriesSettingsRow {
  return { ...toSeriesInfo(series), description: series.description };
}

/** For each series, the batches that make up its history at a position of the ledger. */
export async function visibleStretches(
  connection: Connection,
  names: string[],
  position: number,
): Promise<Map<string, Stretch>> {
  const stretches = await connection.$queryRaw<(Stretch & { name: string })[]>`
    select name, series.id as "seriesId", max(batch_id) filter (where starts_history) as "from", max(batch_id) as "to"
    from load join series on series.id = series_id
    where name = any(${names}::text[]) and batch_id <= ${position} and (rows > 0 or starts_history)
    group by series.id`;
  return new Map(stretches.map(({ name, ...stretch }) => [name, stretch]));
}

export async function ledgerPosition(connection: Connection): Promise<number> {
  return (await connection.batch.aggregate({ _max: { id: true } }))._max.id ?? 0;
}

function toSeriesRow(settings: SeriesSettingsRow, { first, last, lastRelease, ...counts }: HistorySummary): object {
  const isEmpty = counts.periods === 0;
  const [firstDate, lastDate, release] = [first, last, lastRelease].map((day) => formatDay(isEmpty ? 0 : day));
  return { ...settings, ...counts, retired: isEmpty, firstDate, lastDate, release };
}

/** Appends to the ledger, inside one transaction that holds its lock. */
export class LedgerWriter {
  readonly quarantine: QuarantineRepository;
  readonly arrivals: ArrivalsRepository;
  readonly origins: OriginsRepository;

  constructor(
    private readonly transaction: Connection,
    private readonly canCopy: boolean,
  ) {
    this.quarantine = new QuarantineRepository(transaction);
    this.origins = new OriginsRepository(transaction);
    this.arrivals = new ArrivalsRepository(transaction);
  }

  position(): Promise<number> {
    return ledgerPosition(this.transaction);
  }

  async listFeedSeries(feed: string): Promise<SeriesSettingsRow[]> {
    return (await this.transaction.series.findMany({ where: { feed, retired: false } })).map(toSettingsRow);
  }

  /** The items in order and in groups, each beside the stored series of its name. */
  async *withStored<Item extends { name: string }>(
    items: Item[],
    position = NEWEST,
  ): AsyncGenerator<[Item, StoredSeries | undefined][]> {
    for (let start = 0; start < items.length;) {
      const group = items.slice(start, start + GROUP.series);
      const found = await this.transaction.series.findMany({ where: { name: { in: group.map(({ name }) => name) } } });
      const byName = new Map(found.map((series) => [series.name, series]));
      let rows = 0;
      const last = group.findIndex(({ name }) => (rows += byName.get(name)?.periods ?? 0) >= GROUP.rows);
      if (last >= 0) group.length = last + 1;
      const stored = await this.read(
        group.flatMap(({ name }) => byName.get(name) ?? []),
        position,
      );
      yield group.map((item) => [item, stored.get(item.name)]);
      start += group.length;
    }
  }

  async stored(name: string, position = NEWEST): Promise<StoredSeries | undefined> {
    return (await this.read(await this.transaction.series.findMany({ where: { name } }), position)).get(name);
  }

  /** Stores the batches in this order, and gives their ids. Any number of them take the same few statements. */
  async append(batches: { batch: NewBatch; additions: Addition[] }[]): Promise<number[]> {
    const data = batches.map(({ batch }) => batch);
    const created = await this.transaction.batch.createManyAndReturn({ data, select: { id: true } });
    const batchIds = created.map(({ id }) => id).sort((a, b) => a - b);
    const additions = batches.flatMap((each, at) => each.additions.map((one) => ({ ...one, batchId: batchIds[at] })));
    await this.upsertSeries(additions);
    for (let start = 0; start < additions.length; start += LOADS_AT_ONCE)
      await this.insertLoads(additions.slice(start, start + LOADS_AT_ONCE));
    return batchIds;
  }

  /** The series that a batch changed. */
  async seriesIn(batchId: number): Promise<(SeriesSettingsRow & { retired: boolean })[]> {
    const series = await this.transaction.series.findMany({ where: { loads: { some: { batchId, rows: { gt: 0 } } } } });
    return series.map((row) => ({ ...toSettingsRow(row), retired: row.retired && row.periods > 0 }));
  }

  /** Every load of the series, oldest first. */
  async listLoads(name: string): Promise<(StoredLoad & { batchId: number })[]> {
    const loads = await this.transaction.load.findMany({
      where: { series: { name } },
      include: { batch: { select: { createdAt: true, status: true } } },
      orderBy: { batchId: 'asc' },
    });
    const rows = await readRows(
      this.transaction,
      loads.map(({ seriesId, batchId }) => ({ seriesId, from: batchId, to: batchId })),
    );
    return loads.map(({ batch, ...load }, at) => ({
      ...(load as unknown as StoredLoad & { batchId: number }),
      rows: rows[at],
      day: dayAt(batch.createdAt),
      status: batch.status as StoredLoad['status'],
    }));
  }

  /** Gives false if the batch already had that status. No run reads the mark: they read the batch that follows from it. */
  async markWithdrawn(id: number, isWithdrawn: boolean): Promise<boolean> {
    const where = { id, status: isWithdrawn ? { not: 'withdrawn' } : 'withdrawn' };
    const data = { status: isWithdrawn ? 'withdrawn' : 'restored' };
    return (await this.transaction.batch.updateMany({ where, data })).count > 0;
  }

  async updateSettings(settings: SeriesSettingsRow): Promise<void> {
    await this.transaction.series.updateMany({ where: { name: settings.name }, data: { ...settings, retired: false } });
  }

  /** Takes series out of their feed. Their observations stay, for the signals that read them. */
  async retire(names: string[]): Promise<void> {
    await this.transaction.$executeRaw`update series set retired = true where name = any(${names}::text[])`;
  }

  async rememberSources(feed: string, states: SourceState[]): Promise<void> {
    const items = JSON.stringify(states.map(({ source, hash, cursor }) => ({ source, hash, cursor })));
    await this.transaction.$executeRaw`
      insert into source_state (feed, source, hash, cursor)
      select distinct on (source) ${feed}::text, * from json_to_recordset(${items}::text::json)
        as item (source text, hash text, cursor text)
      on conflict (feed, source) do update set hash = excluded.hash, cursor = excluded.cursor`;
  }

  /** Makes the next load read these sources, whether or not they have changed. */
  async forgetSources(feed: string, sources: string[]): Promise<void> {
    if (sources.length === 0) return;
    await this.transaction
      .$executeRaw`delete from source_state where feed = ${feed} and source = any(${sources}::text[])`;
  }

  private async read(series: Series[], position: number): Promise<Map<string, StoredSeries>> {
    if (series.length === 0) return new Map();
    const stretches = await visibleStretches(
      this.transaction,
      series.map(({ name }) => name),
      position,
    );
    const rows = await readRows(this.transaction, [...stretches.values()]);
    const ownRows = new Map([...stretches.keys()].map((name, at) => [name, rows[at]]));
    return new Map(
      series.flatMap((row) => {
        const own = ownRows.get(row.name);
        return own?.periods.length ? [[row.name, { ...toSettingsRow(row), retired: row.retired, ...own }]] : [];
      }),
    );
  }

  private async insertLoads(additions: (Addition & { batchId: number })[]): Promise<void> {
    const loads = additions.map(({ settings: { name }, plan: { startsHistory, change, rows }, batchId, delivered }) => {
      return { name, batchId, startsHistory, change, rows: rows.periods.length, delivered };
    });
    const found = await this.transaction.$queryRaw<{ name: string; id: number }[]>`
      with added as (
        insert into load (series_id, batch_id, starts_history, change, rows, delivered)
        select series.id, "batchId", "startsHistory", change, rows, delivered
        from json_to_recordset(${JSON.stringify(loads)}::text::json)
          as item (name text, "batchId" int, "startsHistory" boolean, change text, rows int, delivered json)
        join series using (name) returning series_id
      )
      select name, id from series where id in (select series_id from added)`;
    const seriesIds = new Map(found.map(({ name, id }) => [name, id]));
    const rows = additions
      .filter(({ plan }) => plan.rows.periods.length > 0)
      .map(({ settings, plan, batchId }) => ({
        seriesId: seriesIds.get(settings.name) ?? NaN,
        batchId,
        rows: plan.rows,
      }));
    await (this.canCopy ? copyRows : insertRows)(this.transaction, rows);
  }

  private async upsertSeries(additions: Addition[]): Promise<void> {
    const rows = new Map<string, object>();
    for (const { settings, summary } of additions) if (summary) rows.set(settings.name, toSeriesRow(settings, summary));
    if (rows.size === 0) return;
    // An upsert would draw an id for every series of every load, and run out of them.
    await this.transaction.$executeRaw`
      with item as (
        select * from json_to_recordset(${JSON.stringify([...rows.values()])}::text::json) as item (
          name text, feed text, frequency text, lag int, "staleAfter" int, simulated boolean, description text,
          retired boolean, periods int, "firstDate" date, "lastDate" date, release date, revisions int,
          "trueVintages" boolean)
      ), updated as (
        update series set (name, feed, frequency, lag, stale_after, simulated, description, retired, periods, first,
          last, last_release, revisions, true_vintages) = row(item.*)
        from item where series.name = item.name returning series.name
      )
      insert into series (name, feed, frequency, lag, stale_after, simulated, description, retired, periods, first,
        last, last_release, revisions, true_vintages)
      select * from item where name not in (select name from updated)`;
  }
}
