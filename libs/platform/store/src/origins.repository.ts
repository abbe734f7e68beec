import { formatDay, type Day } from '@leadline/domain';
import type { Delivered, Rows } from '@leadline/series';
import type { Connection } from './database';
import { readRows } from './observations';

export interface WithdrawnLoad {
  name: string;
  batchId: number;
  isRelease: boolean;
  rows: Rows;
}

/** A stored value, and the delivery that brought it. */
export interface ValueOrigin {
  period: Day;
  value: number | null;
  batchId: number;
  source: string;
}

interface LastSource {
  source: string;
  last: Day;
}

/** Says which source brought what. A load asks only when a delivery is at odds with the store. */
export class OriginsRepository {
  constructor(private readonly connection: Connection) {}

  async withdrawnLoads(feed: string): Promise<WithdrawnLoad[]> {
    const loads = await this.connection.$queryRaw<(Omit<WithdrawnLoad, 'rows'> & { seriesId: number })[]>`
      select name, series_id as "seriesId", batch_id as "batchId", kind = 'release' as "isRelease"
      from batch join load on batch_id = batch.id join series on series.id = series_id
      where batch.feed = ${feed} and status = 'withdrawn' and rows > 0 order by batch_id`;
    const stretches = loads.map(({ seriesId, batchId }) => ({ seriesId, from: batchId, to: batchId }));
    const rows = await readRows(this.connection, stretches);
    return loads.map((load, at) => ({ ...load, rows: rows[at] }));
  }

  /** The first batch in which the source held the series, and its first and last period in the latest. */
  async earlierDeliveries(name: string, source: string): Promise<{ firstBatch: number; span: [Day, Day] } | undefined> {
    const found = await this.connection.$queryRaw<{ firstBatch: number; delivered: Delivered }[]>`
      select min(batch_id) over () as "firstBatch", delivered
      from load join series on series.id = series_id join batch on batch.id = batch_id
      where name = ${name} and source = ${source} and status <> 'withdrawn' and delivered is not null
      order by batch_id desc limit 1`;
    const periods = found.at(0)?.delivered.periods;
    if (!periods?.length) return undefined;
    return { firstBatch: found[0].firstBatch, span: [periods[0][0], periods[periods.length - 1][1]] };
  }

  /** Every value that a delivery brought for these periods, oldest first. */
  valueOrigins(name: string, periods: Day[]): Promise<ValueOrigin[]> {
    return this.connection.$queryRaw<ValueOrigin[]>`
      select period - date '1970-01-01' as period, value, batch_id as "batchId", source
      from observation join series on series.id = series_id join batch on batch.id = batch_id
      where name = ${name} and period = any(${`{${periods.map(formatDay).join()}}`}::text::date[])
        and kind in ('delivery', 'release') and status <> 'withdrawn'
      order by batch_id`;
  }

  /** Adds to each of these series the source that last held it, and its newest period. */
  async lastSources<Series extends { name: string }>(series: Series[]): Promise<(Series & LastSource)[]> {
    const found = await this.connection.$queryRaw<(LastSource & { name: string })[]>`
      select name, source, last - date '1970-01-01' as last from series, lateral (
        select source from load join batch on batch.id = batch_id
        where series_id = series.id and delivered is not null order by batch_id desc limit 1
      ) latest
      where name = any(${series.map(({ name }) => name)}::text[])`;
    const byName = new Map(found.map((row) => [row.name, row]));
    return series.flatMap((each) => {
      const row = byName.get(each.name);
      return row ? { ...each, ...row } : [];
    });
  }
}
