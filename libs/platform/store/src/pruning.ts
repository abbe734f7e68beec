import type { Pruning } from '@leadline/domain';
import { USE_RESOLUTION } from './artifacts.repository';
import { exclusively, type Connection, type Database } from './database';
import { Prisma } from './generated/client';
import { IS_ENDED_LIVE, IS_FULL_BACKTEST } from './run-history.repository';

const { sql, raw } = Prisma;
/** Short statements hold up nobody. */
const ROWS_AT_ONCE = 2000;

type Rule = [table: string, isOld: Prisma.Sql];

/** Each strategy's page shows its last live run and its last full backtest, however old. */
const SHOWN_RUNS = sql`
  select distinct on (strategy, kind) id from run
  where ${IS_ENDED_LIVE} or ${IS_FULL_BACKTEST}
  order by strategy, kind, created_at desc`;

function pruningRules(cutoff: Prisma.Sql): Record<Exclude<keyof Pruning, 'workspaces'>, Rule> {
  const isPublished = sql`exists (select from signal where run_id = run.id)`;
  // A run marks what it counts on as used, so nothing used since the oldest one in progress began may go.
  const unusedSince = sql`
    least(${cutoff}, (select min(created_at) from run where status = 'running')) - 2 * ${USE_RESOLUTION}`;
  return {
    runs: [
      'run',
      sql`finished_at < ${cutoff} and not ${isPublished} and id not in (${SHOWN_RUNS})
        and not (kind = 'explain' and status = 'done')
        and not exists (select from run audit where audit.status = 'running' and audit.request->>'backtest' = run.id::text)`,
    ],
    // A run's result is in the tasks that have an output.
    tasks: [
      'task',
      sql`output is null and exists (select from run where id = run_id and run.finished_at < ${cutoff} and ${isPublished})`,
    ],
    deliveries: ['delivery', sql`status = 'delivered' and due_at < ${cutoff}`],
    // Feature tables and checkpoints serve one run, whose id begins their keys.
    artifacts: [
      'artifact',
      sql`case when kind in ('features', 'member')
        then left(key, 36) not in (select id::text from run where status = 'running')
        else not kept and used_at < ${unusedSince} end`,
    ],
  };
}

async function apply(connection: Connection, [name, isOld]: Rule, dryRun: boolean): Promise<number> {
  const table = raw(name);
  if (dryRun)
    return (await connection.$queryRaw<{ count: number }[]>`select count(*)::int from ${table} where ${isOld}`)[0]
      .count;
  for (let total = 0; ;) {
    // The condition is there twice so that a row which changes meanwhile is judged again.
    const count = await connection.$executeRaw`
      delete from ${table} where ctid = any(array(select ctid from ${table} where ${isOld} limit ${ROWS_AT_ONCE})) and ${isOld}`;
    total += count;
    if (count < ROWS_AT_ONCE) return total;
  }
}

/** Removes what is older than that and not needed. Any number of processes may do so at once. */
export async function prune(database: Database, keepDays: number, dryRun: boolean): Promise<Pruning> {
  const cutoff = sql`(now() - make_interval(days => ${keepDays}::int))`;
  const pruning = { runs: 0, tasks: 0, deliveries: 0, artifacts: 0, workspaces: 0 };
  for (const [name, rule] of Object.entries(pruningRules(cutoff)))
    pruning[name as keyof Pruning] = await apply(database, rule, dryRun);
  await exclusively(database, 'workspace', async (transaction) => {
    // A process may still be reading a version that has just been replaced.
    const isReplaced = sql`version < (
      select max(version) from workspace_version where created_at < ${cutoff} - interval '1 hour')`;
    pruning.workspaces = await apply(transaction, ['workspace_version', isReplaced], dryRun);
    const isUnused = sql`hash not in (select value from workspace_version, json_each_text(files))`;
    if (pruning.workspaces > 0) await apply(transaction, ['workspace_file', isUnused], dryRun);
  });
  return pruning;
}
