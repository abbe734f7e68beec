import { dayAt, formatDay, type Day, type SeriesInfo, type SeriesSummary } from '@leadline/domain';
import { freshUntil, type History, type Rows } from '@leadline/series';
import { LRUCache } from 'lru-cache';
import { exclusively, type Database } from './database';
import {
  ledgerPosition,
  LedgerWriter,
  toSeriesInfo,
  toSettingsRow,
  visibleStretches,
  type SeriesSettingsRow,
} from './ledger';
import { readRows } from './observations';

const CACHED_ROWS = 4_000_000;

export class SeriesRepository {
  /** Batches never change, so neither do the rows of a given list of them. */
  private readonly cache = new LRUCache<string, Rows>({
    maxSize: CACHED_ROWS,
    sizeCalculation: (rows) => rows.periods.length + 100,
  });

  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly canCopy: boolean,
  ) {}

  /** Everything that the work appends is stored, or nothing is. */
  write<Result>(work: (ledger: LedgerWriter) => Promise<Result>): Promise<Result> {
    // Writers wait here, where they hold none of the pool's connections.
    const write = this.lastWrite.then(() =>
      exclusively(this.database, 'ledger', (transaction) => work(new LedgerWriter(transaction, this.canCopy))),
    );
    this.lastWrite = write.then(
      () => undefined,
      () => undefined,
    );
    return write;
  }

  /** The newest batch. */
  ledgerPosition(): Promise<number> {
    return ledgerPosition(this.database);
  }

  async find(names: string[]): Promise<SeriesInfo[]> {
    return (
      await this.database.series.findMany({
        where: { name: { in: names }, periods: { gt: 0 } },
        orderBy: { id: 'asc' },
      })
    ).map(toSeriesInfo);
  }

  /** Sorted here, because databases collate names differently. */
  async ofFeed(feed: string): Promise<SeriesInfo[]> {
    const series = await this.database.series.findMany({ where: { feed, retired: false } });
    return series.map(toSeriesInfo).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Every series that is in use. */
  async all(): Promise<SeriesInfo[]> {
    return (await this.database.series.findMany({ where: { retired: false, periods: { gt: 0 } } })).map(toSeriesInfo);
  }

  /** The last batch that changed each of these series, and when it was stored. */
  lastChanges(names: string[]): Promise<{ name: string; batch: number; at: Date }[]> {
    return this.database.$queryRaw`
      select name, max(batch.id) as batch, max(batch.created_at) as at
      from load join series on series.id = series_id join batch on batch.id = batch_id
      where name = any(${names}::text[]) and (rows > 0 or starts_history)
      group by name`;
  }

  async settingsOfFeed(feed: string): Promise<SeriesSettingsRow[]> {
    return (await this.database.series.findMany({ where: { feed, retired: false } })).map(toSettingsRow);
  }

  async names(): Promise<string[]> {
    return (await this.database.series.findMany({ where: { periods: { gt: 0 } }, select: { name: true } })).map(
      ({ name }) => name,
    );
  }

  async summaries(today: Day, feed?: string): Promise<SeriesSummary[]> {
    const all = await this.database.series.findMany({
      where: { feed, retired: false },
      orderBy: [{ feed: 'asc' }, { name: 'asc' }],
    });
    return all.map((series) => ({
      ...toSeriesInfo(series),
      description: series.description,
      periods: series.periods,
      first: formatDay(dayAt(series.first)),
      last: formatDay(dayAt(series.last)),
      lastRelease: formatDay(dayAt(series.lastRelease)),
      revisions: series.revisions,
      trueVintages: series.trueVintages,
      freshUntil: formatDay(freshUntil(toSeriesInfo(series), dayAt(series.last))),
      stale: today > freshUntil(toSeriesInfo(series), dayAt(series.last)),
    }));
  }

  async sourceStates(feed: string): Promise<Map<string, { hash: string; cursor: string | null }>> {
    return new Map(
      (await this.database.sourceState.findMany({ where: { feed } })).map((state) => [state.source, state]),
    );
  }

  /** The series as they stood when the ledger was at that position. */
  async histories(series: SeriesInfo[], position: number): Promise<Map<string, History>> {
    const stretches = await visibleStretches(
      this.database,
      series.map(({ name }) => name),
      position,
    );
    const histories = new Map<string, History>();
    for (const info of series) {
      const stretch = stretches.get(info.name);
      if (!stretch) continue;
      const key = JSON.stringify(stretch);
      const rows = this.cache.get(key) ?? (await readRows(this.database, [stretch]))[0];
      this.cache.set(key, rows);
      if (rows.periods.length > 0) histories.set(info.name, { ...info, ...rows });
    }
    return histories;
  }
}
