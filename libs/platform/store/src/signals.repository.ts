import {
  cutPage,
  DEFAULT_PAGE,
  instantOf,
  NotFound,
  parseDay,
  Waiting,
  type Pause,
  type Scope,
  type Signal,
  type SignalPage,
  type SignalQuery,
} from '@leadline/domain';
import type { Changes } from './changes';
import { exclusively, json, type Connection, type Database } from './database';
import { appendEvent } from './events.repository';
import { Prisma, type Pause as PauseRow } from './generated/client';
import { before } from './paging';

interface Row {
  body: unknown;
  retraction?: { reason: string; retractedAt: Date | string } | null;
}

export interface Draft {
  strategy: string;
  asOf: string;
  onTime: boolean;
  /** Sees the signal that stands for the date, if any, and returns it to leave it standing. */
  compose(standing: Signal | undefined): Signal;
  /** Whether one who knows the last signal learns no new call from this one. */
  repeats(signal: Signal, last: Signal): boolean;
}

const include = { retraction: true };
const BODY_AND_RETRACTION = Prisma.sql`newest.body, (
  select json_build_object('reason', reason, 'retractedAt', retracted_at) from retraction where signal_id = newest.id
) as retraction`;

function signalOf({ body, retraction }: Row): Signal {
  if (!retraction) return body as Signal;
  const { reason, retractedAt } = retraction;
  return { ...(body as Signal), retraction: { reason, retractedAt: new Date(retractedAt).toISOString() } };
}

const pauseOf = (row: PauseRow): Pause => ({ ...row, pausedAt: row.pausedAt.toISOString() });

async function newestBy(connection: Connection, strategy: string, asOf: Date): Promise<Signal | undefined> {
  const row = await connection.signal.findFirst({
    where: { strategy, asOf: { lte: asOf } },
    orderBy: [{ asOf: 'desc' }, { sequence: 'desc' }],
    include,
  });
  return row ? signalOf(row) : undefined;
}

export class SignalsRepository {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  /** Records the signal and its outbox rows together, unless the strategy is paused. */
  publish(draft: Draft): Promise<Signal> {
    const { strategy, onTime } = draft;
    const asOf = instantOf(parseDay(draft.asOf));
    return this.announcing(async (transaction) => {
      const pause = await transaction.pause.findUnique({ where: { strategy } });
      if (pause)
        throw new Waiting(
          `no signal, as it was paused: ${pause.reason}. It publishes at its first run after \`leadline resume ${strategy}\``,
        );
      const last = await newestBy(transaction, strategy, asOf);
      const signal = draft.compose(last?.asOf === draft.asOf ? last : undefined);
      if (signal === last) return signal;
      await transaction.signal.createMany({
        data: { strategy, asOf, id: signal.id, onTime, body: json(signal), runId: signal.lineage.run },
      });
      await appendEvent(
        transaction,
        { type: 'signal', data: signal },
        {
          repeatsCall: last && draft.repeats(signal, last),
          followsExpired: last?.expiredAtPublication,
          expired: signal.expiredAtPublication,
        },
      );
      return signal;
    });
  }

  /** A second retraction changes nothing. */
  retract(id: string, reason: string): Promise<Signal> {
    return this.announcing(async (transaction) => {
      const signal = await this.find(id, transaction);
      if (!signal) throw new NotFound(`There is no signal ${id}`);
      if (signal.retraction) return signal;
      const retraction = { reason, retractedAt: new Date().toISOString() };
      await transaction.retraction.createMany({ data: { signalId: id, ...retraction } });
      const data = { signal: id, strategy: signal.strategy, asOf: signal.asOf, ...retraction };
      await appendEvent(transaction, { type: 'retraction', data }, { expired: signal.expiredAtPublication });
      return { ...signal, retraction };
    });
  }

  /** Pausing again changes nothing. */
  pause(strategy: string, reason: string): Promise<Pause> {
    return this.announcing(async (transaction) => {
      const earlier = await transaction.pause.findUnique({ where: { strategy } });
      if (earlier) return pauseOf(earlier);
      const data = pauseOf(await transaction.pause.create({ data: { strategy, reason, pausedAt: new Date() } }));
      await appendEvent(transaction, { type: 'pause', data });
      return data;
    });
  }

  /** False if the strategy was not paused. */
  resume(strategy: string): Promise<boolean> {
    return this.announcing(async (transaction) => {
      if ((await transaction.pause.deleteMany({ where: { strategy } })).count === 0) return false;
      await appendEvent(transaction, { type: 'resume', data: { strategy, resumedAt: new Date().toISOString() } });
      return true;
    });
  }

  async pauses(): Promise<Pause[]> {
    return (await this.database.pause.findMany()).map(pauseOf);
  }

  async require(id: string): Promise<Signal> {
    const signal = await this.find(id);
    if (!signal) throw new NotFound(`There is no signal ${id}`);
    return signal;
  }

  async find(id: string, connection: Connection = this.database): Promise<Signal | undefined> {
    const row = await connection.signal.findUnique({ where: { id }, include });
    return row ? signalOf(row) : undefined;
  }

  /** Newest first. */
  async page({ strategy, limit = DEFAULT_PAGE, cursor }: SignalQuery, scope: Scope = null): Promise<SignalPage> {
    const where = { strategy: { equals: strategy, in: scope ?? undefined }, sequence: before(cursor) };
    const found = await this.database.signal.findMany({
      where,
      orderBy: { sequence: 'desc' },
      take: limit + 1,
      include,
    });
    const { rows, next } = cutPage(found, limit, ({ sequence }) => sequence);
    return { signals: rows.map(signalOf), next };
  }

  /** Each strategy's signal with the latest decision date, retracted or not. It steps through the index, one strategy at a time. */
  async newest(strategy?: string): Promise<Signal[]> {
    const rows = await this.database.$queryRaw<Row[]>`
      with recursive names (strategy) as (
        select coalesce(${strategy ?? null}::text, min(strategy)) from signal
        union all
        select (select min(strategy) from signal where strategy > names.strategy)
        from names where names.strategy is not null and ${strategy ?? null}::text is null
      )
      select ${BODY_AND_RETRACTION}
      from names, lateral (
        select id, body from signal where strategy = names.strategy order by as_of desc, sequence desc limit 1
      ) newest order by strategy`;
    return rows.map(signalOf);
  }

  /** A strategy whose newest signal is retracted has none, since the ones before it had been replaced. */
  async latest(strategy?: string): Promise<Signal[]> {
    return (await this.newest(strategy)).filter(({ retraction }) => !retraction);
  }

  /** The signal for the decision date before each of these, where there is one. */
  async previous(signals: Signal[]): Promise<Signal[]> {
    const rows = await this.database.$queryRaw<Row[]>`
      select ${BODY_AND_RETRACTION}
      from signal later, lateral (
        select id, body from signal where strategy = later.strategy and as_of < later.as_of
        order by as_of desc, sequence desc limit 1
      ) newest where later.id = any(${signals.map(({ id }) => id)}::text[])`;
    return rows.map(signalOf);
  }

  /** In date order, each followed by its corrections. Retracted ones stay, so that a retraction cannot improve the record. */
  async onTime(strategy: string): Promise<Signal[]> {
    const rows = await this.database.$queryRaw<Row[]>`
      select body from signal where strategy = ${strategy} and on_time order by as_of, sequence`;
    return rows.map(signalOf);
  }

  private async announcing<Result>(work: (transaction: Connection) => Promise<Result>): Promise<Result> {
    const result = await exclusively(this.database, 'signals', work);
    await this.changes.announce('events');
    return result;
  }
}
