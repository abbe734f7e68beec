import { dayAt, formatDay, type Day, type SeriesInfo, type SeriesSummary } from '@leadline/domain';
import { freshUntil, type History, type Rows } from '@leadline/series';
import { LRUCache } from 'lru-cache';
import { exclusively, type Database } from './database';
import { LedgerWriter, seriesInfoOf, visibleBatches } from './ledger';
import { readRows } from './observations';

const CACHED_ROWS = 4_000_000;

export class SeriesRepository {
  /** Batches never change, so neither do the rows of a given list of them. */
  private readonly cache = new LRUCache<string, Rows>({
    maxSize: CACHED_ROWS,
    sizeCalculation: (rows) => rows.periods.length + 100,
  });

  constructor(private readonly database: Database) {}

  /** Everything that the work appends is stored, or nothing is. */
  write<Result>(work: (ledger: LedgerWriter) => Promise<Result>): Promise<Result> {
    return exclusively(this.database, 'ledger', (transaction) => work(new LedgerWriter(transaction)));
  }

  /** The newest batch. */
  async ledgerPosition(): Promise<number> {
    return (await this.database.batch.aggregate({ _max: { id: true } }))._max.id ?? 0;
  }

  async find(names: string[]): Promise<SeriesInfo[]> {
    return (await this.database.series.findMany({ where: { name: { in: names } }, orderBy: { id: 'asc' } })).map(
      seriesInfoOf,
    );
  }

  /** Sorted here, because databases collate names differently. */
  async ofFeed(feed: string): Promise<SeriesInfo[]> {
    const series = await this.database.series.findMany({ where: { feed, retired: false } });
    return series.map(seriesInfoOf).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async names(): Promise<string[]> {
    return (await this.database.series.findMany({ select: { name: true } })).map(({ name }) => name);
  }

  async summaries(today: Day): Promise<SeriesSummary[]> {
    const all = await this.database.series.findMany({
      where: { retired: false },
      orderBy: [{ feed: 'asc' }, { name: 'asc' }],
    });
    return all.map((series) => ({
      ...seriesInfoOf(series),
      description: series.description,
      periods: series.periods,
      first: formatDay(dayAt(series.first)),
      last: formatDay(dayAt(series.last)),
      lastRelease: formatDay(dayAt(series.lastRelease)),
      revisions: series.revisions,
      trueVintages: series.trueVintages,
      stale: today > freshUntil(seriesInfoOf(series), dayAt(series.last)),
    }));
  }

  async sourceStates(feed: string): Promise<Map<string, { hash: string; cursor: string | null }>> {
    return new Map(
      (await this.database.sourceState.findMany({ where: { feed } })).map((state) => [state.source, state]),
    );
  }

  /** The series as they stood when the ledger was at that position. */
  async histories(series: SeriesInfo[], position: number): Promise<Map<string, History>> {
    const visible = await visibleBatches(
      this.database,
      series.map(({ name }) => name),
      position,
    );
    const histories = new Map<string, History>();
    for (const info of series) {
      const loads = visible.get(info.name);
      if (!loads) continue;
      const key = JSON.stringify(loads);
      const rows = this.cache.get(key) ?? (await readRows(this.database, loads.seriesId, loads.batchIds));
      this.cache.set(key, rows);
      histories.set(info.name, { ...info, ...rows });
    }
    return histories;
  }
}
