import { instantOf, parseDay, Refusal, type Signal, type SignalPage, type SignalQuery } from '@leadline/domain';
import { exclusively, json, type Database } from './database';

const DEFAULT_PAGE = 100;

const bodyOf = ({ body }: { body: unknown }): Signal => body as Signal;

export class SignalsRepository {
  constructor(private readonly database: Database) {}

  /** `compose` sees the signal that stands for the date, if any, and returns it to leave it standing. */
  publish(
    strategy: string,
    asOf: string,
    onTime: boolean,
    compose: (standing: Signal | undefined) => Signal,
  ): Promise<Signal> {
    return exclusively(this.database, 'signals', async (transaction) => {
      const key = { strategy, asOf: instantOf(parseDay(asOf)) };
      const row = await transaction.signal.findFirst({ where: key, orderBy: { sequence: 'desc' } });
      const standing = row ? bodyOf(row) : undefined;
      const signal = compose(standing);
      if (signal !== standing)
        await transaction.signal.createMany({
          data: { ...key, id: signal.id, onTime, body: json(signal), runId: signal.lineage.run },
        });
      return signal;
    });
  }

  async find(id: string): Promise<Signal | undefined> {
    const row = await this.database.signal.findUnique({ where: { id } });
    return row ? bodyOf(row) : undefined;
  }

  /** Newest first. */
  async page({ strategy, limit = DEFAULT_PAGE, cursor }: SignalQuery): Promise<SignalPage> {
    if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) throw new Refusal('The cursor is not the `next` of a page');
    const where = { strategy, sequence: cursor === undefined ? undefined : { lt: Number(cursor) } };
    const rows = await this.database.signal.findMany({ where, orderBy: { sequence: 'desc' }, take: limit + 1 });
    return {
      signals: rows.slice(0, limit).map(bodyOf),
      next: rows.length > limit ? String(rows[limit - 1].sequence) : null,
    };
  }

  /** By decision date, so a run for an earlier date never displaces a signal. It steps through the index, one strategy at a time. */
  async latest(strategy?: string): Promise<Signal[]> {
    const rows = await this.database.$queryRaw<{ body: unknown }[]>`
      with recursive names (strategy) as (
        select coalesce(${strategy ?? null}::text, min(strategy)) from signal
        union all
        select (select min(strategy) from signal where strategy > names.strategy)
        from names where names.strategy is not null and ${strategy ?? null}::text is null
      )
      select body from names, lateral (
        select body from signal where strategy = names.strategy order by as_of desc, sequence desc limit 1
      ) newest order by strategy`;
    return rows.map(bodyOf);
  }

  /** The first for each date, since that is the one that a trader acted on. */
  async onTime(strategy: string): Promise<Signal[]> {
    const rows = await this.database.$queryRaw<{ body: unknown }[]>`
      select distinct on (as_of) body from signal where strategy = ${strategy} and on_time order by as_of, sequence`;
    return rows.map(bodyOf);
  }
}
