import { instantOf, type Frequency, type SeriesInfo } from '@leadline/domain';
import { infoOf, mergeRows, summarise, type History, type LoadPlan } from '@leadline/series';
import type { Connection } from './database';
import type { Series } from './generated/client';
import { insertRows, readRows } from './observations';

const NEWEST = 2 ** 31 - 1;

export type SeriesSettingsRow = SeriesInfo & { description: string | null };

export function seriesInfoOf(series: Series): SeriesInfo {
  return infoOf({ ...series, frequency: series.frequency as Frequency });
}

/** For each series, the batches that make up its history at a position of the ledger. */
export async function visibleBatches(
  connection: Connection,
  names: string[],
  position: number,
): Promise<Map<string, { seriesId: number; batchIds: number[] }>> {
  const loads = await connection.$queryRaw<
    { name: string; seriesId: number; batchId: number; startsHistory: boolean }[]
  >`
    select name, series_id as "seriesId", batch_id as "batchId", starts_history as "startsHistory"
    from load join series on series.id = series_id
    where name = any(${names}::text[]) and batch_id <= ${position} order by batch_id`;
  const visible = new Map<string, { seriesId: number; batchIds: number[] }>();
  for (const { name, seriesId, batchId, startsHistory } of loads) {
    if (startsHistory) visible.set(name, { seriesId, batchIds: [] });
    visible.get(name)?.batchIds.push(batchId);
  }
  return visible;
}

/** Appends to the ledger, inside one transaction that holds its lock. */
export class LedgerWriter {
  constructor(private readonly transaction: Connection) {}

  async seriesOf(feed: string): Promise<SeriesSettingsRow[]> {
    const series = await this.transaction.series.findMany({ where: { feed, retired: false } });
    return series.map((row) => ({ ...seriesInfoOf(row), description: row.description }));
  }

  async history(name: string): Promise<History | undefined> {
    const series = await this.transaction.series.findUnique({ where: { name } });
    const loads = series && (await visibleBatches(this.transaction, [name], NEWEST)).get(name);
    if (!loads) return undefined;
    return { ...seriesInfoOf(series), ...(await readRows(this.transaction, loads.seriesId, loads.batchIds)) };
  }

  async isRetired(name: string): Promise<boolean> {
    return (await this.transaction.series.count({ where: { name, retired: true } })) > 0;
  }

  async openBatch(batch: { feed: string; source: string; hash: string }): Promise<number> {
    return (await this.transaction.batch.create({ data: batch })).id;
  }

  async append(
    batchId: number,
    settings: SeriesSettingsRow,
    stored: History | undefined,
    { rows, startsHistory, change }: LoadPlan,
  ): Promise<void> {
    const { first, last, lastRelease, ...counts } = summarise(
      stored && !startsHistory ? mergeRows(stored, rows) : rows,
    );
    const data = {
      ...settings,
      ...counts,
      retired: false,
      first: instantOf(first),
      last: instantOf(last),
      lastRelease: instantOf(lastRelease),
    };
    const { id: seriesId } = await this.transaction.series.upsert({
      where: { name: settings.name },
      create: data,
      update: data,
      select: { id: true },
    });
    await this.transaction.load.createMany({
      data: { seriesId, batchId, startsHistory, change, rows: rows.periods.length },
    });
    await insertRows(this.transaction, seriesId, batchId, rows);
  }

  async updateSettings(settings: SeriesSettingsRow): Promise<void> {
    await this.transaction.series.updateMany({ where: { name: settings.name }, data: { ...settings, retired: false } });
  }

  /** Takes series out of their feed. Their observations stay, for the signals that read them. */
  async retire(names: string[]): Promise<void> {
    await this.transaction.series.updateMany({ where: { name: { in: names } }, data: { retired: true } });
  }

  async rememberSource(state: { feed: string; source: string; hash: string; cursor: string | null }): Promise<void> {
    await this.transaction.sourceState.upsert({
      where: { feed_source: { feed: state.feed, source: state.source } },
      create: state,
      update: state,
    });
  }
}
