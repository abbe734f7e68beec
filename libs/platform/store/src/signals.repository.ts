import {
  cutPage,
  DEFAULT_PAGE,
  instantOf,
  NotFound,
  parseDay,
  Refusal,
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
import type { Run } from './runs.repository';

interface Row {
  body: unknown;
  retraction?: { reason: string; retractedAt: Date | string } | null;
}

/** What a strategy has published about a date, and just before it. */
export interface Published {
  /** Oldest first. The last one stands. */
  sameDate: { signal: Signal; sequence: number }[];
  /** The signal that stands for the latest earlier date. */
  previous?: Signal;
  /** A run that was started later has already had its say on the date. */
  isOvertaken: boolean;
}

export interface Draft {
  run: Pick<Run, 'id' | 'createdAt'>;
  strategy: string;
  asOf: string;
  onTime: boolean;
  /** The signals to add, if any. Subscribers hear only of the last, as it replaces the others at once. */
  compose(published: Published): Signal[];
  /** Whether one who knows the last signal learns no new call from this one. */
  repeats(signal: Signal, last: Signal): boolean;
}

const include = { retraction: true };
const BODY_AND_RETRACTION = Prisma.sql`newest.body, (
  select json_build_object('reason', reason, 'retractedAt', retracted_at) from retraction where signal_id = newest.id
) as retraction`;

function toSignal({ body, retraction }: Row): Signal {
  if (!retraction) return body as Signal;
  const { reason, retractedAt } = retraction;
  return { ...(body as Signal), retraction: { reason, retractedAt: new Date(retractedAt).toISOString() } };
}

const toPause = (row: PauseRow): Pause => ({ ...row, pausedAt: row.pausedAt.toISOString() });

async function readPublished(connection: Connection, { run, strategy, asOf }: Draft): Promise<Published> {
  const date = instantOf(parseDay(asOf));
  const sameDate = await connection.signal.findMany({
    where: { strategy, asOf: date },
    orderBy: { sequence: 'asc' },
    include,
  });
  const previous = await connection.signal.findFirst({
    where: { strategy, asOf: { lt: date } },
    orderBy: [{ asOf: 'desc' }, { sequence: 'desc' }],
    include,
  });
  // A later run that found nothing to change wrote no signal, and still overrules an older definition.
  const laterRuns = await connection.$queryRaw<unknown[]>`
    select 1 from run
    where strategy = ${strategy} and kind = 'live' and created_at > ${run.createdAt}::timestamptz
      and (pin->>'to')::int = ${parseDay(asOf)} and (status = 'done' or exists (select from signal where run_id = run.id))
      and definition::text <> (select definition::text from run where id = ${run.id}::uuid)
    limit 1`;
  return {
    sameDate: sameDate.map((row) => ({ signal: toSignal(row), sequence: row.sequence })),
    previous: previous ? toSignal(previous) : undefined,
    isOvertaken: laterRuns.length > 0,
  };
}

/** Gives each signal that a later one for its date has replaced the id of that one. */
async function markReplaced(connection: Connection, signals: Signal[]): Promise<Signal[]> {
  const rows = await connection.$queryRaw<{ id: string; next: string }[]>`
    select own.id, later.id as next from signal own, lateral (
      select id from signal where strategy = own.strategy and as_of = own.as_of and sequence > own.sequence
      order by sequence limit 1
    ) later where own.id = any(${signals.map(({ id }) => id)}::text[])`;
  const replacements = new Map(rows.map(({ id, next }) => [id, next]));
  return signals.map((signal) =>
    replacements.has(signal.id) ? { ...signal, replacedBy: replacements.get(signal.id) } : signal,
  );
}

export class SignalsRepository {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  /** Records the signal and its outbox rows together, unless the strategy is paused or the run was cancelled. */
  publish(draft: Draft): Promise<Signal> {
    const { strategy, onTime } = draft;
    const asOf = instantOf(parseDay(draft.asOf));
    return this.announcing(async (transaction) => {
      const pause = await transaction.pause.findUnique({ where: { strategy } });
      if (pause)
        throw new Waiting(
          `no signal, as it was paused: ${pause.reason}. It publishes at its first run after \`leadline resume ${strategy}\``,
        );
      // Cancelling takes this lock too, so a run is either cancelled here or too late to cancel.
      const running = await transaction.$queryRaw<unknown[]>`
        select 1 from run where id = ${draft.run.id}::uuid and status <> 'cancelled' for update`;
      if (running.length === 0) throw new Refusal('no signal, as the run was cancelled');

      const published = await readPublished(transaction, draft);
      const standing = published.sameDate.at(-1)?.signal;
      const added = draft.compose(published);
      const signal = added.at(-1) ?? standing;
      if (!signal) throw new Error(`nothing was composed for ${strategy} as of ${draft.asOf}`);
      if (signal === standing) return signal;
      const last = standing ?? published.previous;
      await transaction.signal.createMany({
        data: added.map((each) => ({ strategy, asOf, id: each.id, onTime, body: json(each), runId: draft.run.id })),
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
      if (earlier) return toPause(earlier);
      const data = toPause(await transaction.pause.create({ data: { strategy, reason, pausedAt: new Date() } }));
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

  async wasResumedSince(strategy: string, instant: Date): Promise<boolean> {
    return (await this.database.event.count({ where: { type: 'resume', strategy, createdAt: { gt: instant } } })) > 0;
  }

  async pauses(): Promise<Pause[]> {
    return (await this.database.pause.findMany()).map(toPause);
  }

  async require(id: string): Promise<Signal> {
    const signal = await this.find(id);
    if (!signal) throw new NotFound(`There is no signal ${id}`);
    return signal;
  }

  async find(id: string, connection: Connection = this.database): Promise<Signal | undefined> {
    const row = await connection.signal.findUnique({ where: { id }, include });
    return row ? (await markReplaced(connection, [toSignal(row)]))[0] : undefined;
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
    return { signals: await markReplaced(this.database, rows.map(toSignal)), next };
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
    return rows.map(toSignal);
  }

  /** A strategy's last signal for one date, retracted or not. */
  async standing(strategy: string, asOf: string): Promise<Signal | undefined> {
    const rows = await this.database.$queryRaw<Row[]>`
      select ${BODY_AND_RETRACTION} from (
        select id, body from signal where strategy = ${strategy} and as_of = ${asOf}::date order by sequence desc limit 1
      ) newest`;
    return rows.map(toSignal).at(0);
  }

  /** A strategy whose newest signal is retracted has none, since the ones before it had been replaced. */
  async latest(strategy?: string): Promise<Signal[]> {
    return (await this.newest(strategy)).filter(({ retraction }) => !retraction);
  }

  /** For each of these, the latest signal of an earlier date that subscribers had when it came. No later run changes that. */
  async previous(signals: Signal[]): Promise<Signal[]> {
    const rows = await this.database.$queryRaw<Row[]>`
      select ${BODY_AND_RETRACTION}
      from signal later, lateral (
        select id, body from signal where strategy = later.strategy and as_of < later.as_of and sequence < later.sequence
        order by as_of desc, sequence desc limit 1
      ) newest where later.id = any(${signals.map(({ id }) => id)}::text[])`;
    return rows.map(toSignal);
  }

  /** In date order, each followed by its corrections. Retracted ones stay, so that a retraction cannot improve the record. */
  async onTime(strategy: string): Promise<Signal[]> {
    const rows = await this.database.$queryRaw<Row[]>`
      select body from signal where strategy = ${strategy} and on_time order by as_of, sequence`;
    return rows.map(toSignal);
  }

  private async announcing<Result>(work: (transaction: Connection) => Promise<Result>): Promise<Result> {
    const result = await exclusively(this.database, 'signals', work);
    await this.changes.announce('events');
    return result;
  }
}
