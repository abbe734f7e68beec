import type { Day, Signal } from '@leadline/domain';
import { clockNow, type Settings } from '@leadline/runtime';
import { ARRIVAL, type LoadPlan, type Receipt } from '@leadline/series';
import type { Publication } from '@leadline/strategy';
import type { Connection } from './database';

/** What one batch did to the past of one series. */
export interface LoadSummary extends Pick<LoadPlan, 'change' | 'startsHistory'> {
  series: string;
  batch: number;
  /** The earliest release among the rows that are hidden from no decision, or null if it has none. */
  firstUnhidden: Day | null;
  /** Some of those rows are for periods before the newest that the series had. */
  isBackfill: boolean;
}

/** What dates a value that comes late: when its feed was last fetched, and which decisions were published without it. */
export class ArrivalsRepository {
  constructor(private readonly connection: Connection) {}

  /** The receipt for what the feed is about to store. The connection must hold the ledger's lock. */
  async receipt(feed: string, settings: Pick<Settings, 'clock'>): Promise<Receipt> {
    const look = await this.connection.feedLook.findUnique({ where: { feed } });
    const { _max: newest } = await this.connection.batch.aggregate({ _max: { id: true } });
    return {
      at: clockNow(settings).getTime(),
      ledger: newest.id ?? 0,
      lookedAt: look?.lookedAt.getTime(),
      rehearsed: settings.clock !== undefined,
    };
  }

  /** Notes that a fetch which began at this instant succeeded, whether or not it brought anything. */
  async recordLook(feed: string, lookedAt: Date): Promise<void> {
    await this.connection.feedLook.upsert({ where: { feed }, create: { feed, lookedAt }, update: { lookedAt } });
  }

  /** The newest signal's sequence. Signals commit in order, so it pins all that had been published. */
  async lastSignal(): Promise<number> {
    return (await this.connection.signal.aggregate({ _max: { sequence: true } }))._max.sequence ?? 0;
  }

  /** The strategy's first signal for each date, up to a sequence. */
  publications(strategy: string, lastSignal: number): Promise<Publication[]> {
    return this.connection.$queryRaw<Publication[]>`
      select distinct on (as_of) as_of - date '1970-01-01' as date, (body->'lineage'->>'ledger')::int as ledger
      from signal where strategy = ${strategy} and sequence <= ${lastSignal} order by as_of, sequence`;
  }

  /** The same, for every strategy whose newest signal pinned the series. */
  publicationsReading(series: string): Promise<Publication[]> {
    return this.connection.$queryRaw<Publication[]>`
      select distinct on (strategy, as_of) as_of - date '1970-01-01' as date, (body->'lineage'->>'ledger')::int as ledger
      from signal where strategy in (
        select signal.strategy from signal join run on run.id = run_id
        where sequence in (select max(sequence) from signal group by strategy)
          and pin::jsonb->'series' @> jsonb_build_array(jsonb_build_object('name', ${series}::text))
      ) order by strategy, as_of, sequence`;
  }

  /** For each date, the first signal of a definition that came before it expired and saw no later correction. */
  async firstOnTime(strategy: string, strategyHash: string): Promise<Signal[]> {
    const rows = await this.connection.$queryRaw<{ body: Signal }[]>`
      select distinct on (as_of) body from signal
      where strategy = ${strategy} and body->'lineage'->>'strategyHash' = ${strategyHash}
        and body->>'expiredAtPublication' = 'false' and body->>'knownOn' is null
      order by as_of, sequence`;
    return rows.map(({ body }) => body);
  }

  /** The loads of these series after one position of the ledger and up to another, oldest first. */
  loadsAfter(names: string[], after: number, upTo: number): Promise<LoadSummary[]> {
    return this.connection.$queryRaw<LoadSummary[]>`
      with brought as (
        select series_id, batch_id,
          min(released_on) filter (where hidden_until is null and basis <> ${ARRIVAL}) - date '1970-01-01' as first_unhidden,
          min(period) filter (where hidden_until is null and basis <> ${ARRIVAL}) < max(max(period)) over (
            partition by series_id order by batch_id rows between unbounded preceding and 1 preceding) as is_backfill
        from observation where series_id in (select id from series where name = any(${names}::text[]))
        group by series_id, batch_id
      )
      select name as series, batch_id as batch, change, starts_history as "startsHistory",
        first_unhidden as "firstUnhidden", coalesce(is_backfill, false) as "isBackfill"
      from load join series on series.id = load.series_id left join brought using (series_id, batch_id)
      where name = any(${names}::text[]) and batch_id > ${after} and batch_id <= ${upTo} and (rows > 0 or starts_history)
      order by batch_id, name`;
  }
}
