import {
  cutPage,
  DEFAULT_PAGE,
  type BacktestSummary,
  type EdgeReason,
  type LastRun,
  type OutcomeScores,
  type Page,
  type PageQuery,
  type RunRequest,
  type Scope,
} from '@leadline/domain';
import type { Strategy } from '@leadline/strategy';
import type { Database } from './database';
import { Prisma } from './generated/client';

export const IS_FULL_BACKTEST = Prisma.sql`
  kind = 'backtest' and status = 'done' and coalesce(request->>'from', request->>'to', request->>'search') is null`;
export const IS_ENDED_LIVE = Prisma.sql`kind = 'live' and status in ('done', 'waiting', 'failed')`;

type LastRunRow = Omit<LastRun, 'createdAt'> & { strategy: string; createdAt: Date };
type SummaryRow<Summary> = Omit<Summary, 'finishedAt' | 'edgeReason'> & {
  finishedAt: Date;
  edgeReason: EdgeReason | null;
};

/** A finished backtest without its decisions and exhibits. */
export interface StoredTrial extends BacktestSummary {
  definition: Strategy;
  outcomeScores: OutcomeScores | null;
}

const SUMMARY_COLUMNS = Prisma.sql`
  page.id::text as run, strategy, page.finished_at as "finishedAt", request->>'from' as "from", request->>'to' as "to", card.*`;
const SCORECARD_FIELDS = Prisma.sql`
  simulated boolean, scores json, baselines json, edge text, "edgeReason" text, "edgeTest" json`;

function toSummary<Summary extends BacktestSummary>(row: SummaryRow<Summary>): Summary {
  return { ...row, edgeReason: row.edgeReason ?? undefined, finishedAt: row.finishedAt.toISOString() } as Summary;
}

export interface EndedLiveRun {
  status: 'done' | 'waiting' | 'failed';
  error: string | null;
  definition: unknown;
  createdAt: Date;
}

/** Looks runs up by what they were for. */
export class RunHistoryRepository {
  constructor(private readonly database: Database) {}

  /** The last live run that ended, of each strategy that has one. */
  async lastLive(strategies: string[]): Promise<Map<string, LastRun>> {
    const rows = await this.database.$queryRaw<LastRunRow[]>`
      select last.* from unnest(${strategies}::text[]) name, lateral (
        select strategy, id::text, status, error, created_at as "createdAt" from run
        where strategy = name and ${IS_ENDED_LIVE}
        order by created_at desc limit 1
      ) last`;
    return new Map(rows.map(({ strategy, ...run }) => [strategy, { ...run, createdAt: run.createdAt.toISOString() }]));
  }

  /** The last live run that ended, leaving out those that asked for a date outside these two. */
  async lastLiveBetween(strategy: string, from: string, to: string): Promise<EndedLiveRun | undefined> {
    const rows = await this.database.$queryRaw<EndedLiveRun[]>`
      select status, error, definition, created_at as "createdAt" from run
      where strategy = ${strategy} and ${IS_ENDED_LIVE} and coalesce(request->>'asOf' between ${from} and ${to}, true)
      order by created_at desc limit 1`;
    return rows.at(0);
  }

  /** The id of the last one that finished with the strategy's own dates and settings. */
  async lastFullBacktest(strategy: string): Promise<string | undefined> {
    const rows = await this.database.$queryRaw<{ id: string }[]>`
      select id::text from run
      where strategy = ${strategy} and ${IS_FULL_BACKTEST}
      order by created_at desc limit 1`;
    return rows.at(0)?.id;
  }

  /** The id of a run that finished with this very request, or else of the last that had it. */
  async withRequest(strategy: string, request: RunRequest): Promise<string | undefined> {
    const rows = await this.database.$queryRaw<{ id: string }[]>`
      select id::text from run
      where strategy = ${strategy} and kind = ${request.kind} and request::jsonb = ${JSON.stringify(request)}::text::jsonb
      order by status = 'done' desc, created_at desc limit 1`;
    return rows.at(0)?.id;
  }

  /** Forgets a run that has ended, with its tasks. */
  async remove(id: string): Promise<void> {
    await this.database.run.deleteMany({ where: { id, status: { not: 'running' } } });
  }

  /** The last run for each date of a backtest that was decided again with the future scrambled, by date. */
  auditRuns(strategy: string, backtest: string): Promise<{ id: string; asOf: string }[]> {
    return this.database.$queryRaw`
      select distinct on (request->>'asOf') id::text, request->>'asOf' as "asOf" from run
      where strategy = ${strategy} and kind = 'scrambled' and request->>'backtest' = ${backtest}
      order by request->>'asOf', created_at desc`;
  }

  /** Finished ones, newest first. The cursor must be a run's id. */
  async backtests(
    { limit = DEFAULT_PAGE, cursor }: PageQuery,
    scope: Scope,
  ): Promise<Page<'backtests', BacktestSummary>> {
    const found = await this.database.$queryRaw<SummaryRow<BacktestSummary>[]>`
      select ${SUMMARY_COLUMNS}
      from (
        select * from run
        where kind = 'backtest' and status = 'done'
          and (${scope === null}::boolean or strategy = any(${scope ?? []}::text[]))
          and (${cursor ?? null}::uuid is null
            or (created_at, id) < (select created_at, id from run where id = ${cursor ?? null}::uuid))
        order by created_at desc, id desc limit ${limit + 1}
      ) page
      join task on task.run_id = page.id and task.output is not null,
      json_to_record(output) as card (${SCORECARD_FIELDS})
      order by page.created_at desc, page.id desc`;
    const { rows, next } = cutPage(found, limit, ({ run }) => run);
    return { backtests: rows.map(toSummary), next };
  }

  /** The last `limit` finished backtests of these strategies, oldest first, and how many there are in all. */
  async trials(strategies: string[], limit: number): Promise<{ trials: StoredTrial[]; total: number }> {
    const rows = await this.database.$queryRaw<SummaryRow<StoredTrial>[]>`
      select ${SUMMARY_COLUMNS}, definition
      from (
        select * from run where kind = 'backtest' and status = 'done' and strategy = any(${strategies}::text[])
        order by created_at desc, id desc limit ${limit}
      ) page
      join task on task.run_id = page.id and task.output is not null,
      json_to_record(output) as card (${SCORECARD_FIELDS}, "outcomeScores" json)
      order by page.created_at, page.id`;
    const where = { kind: 'backtest', status: 'done', strategy: { in: strategies } };
    return { trials: rows.map(toSummary), total: await this.database.run.count({ where }) };
  }
}
