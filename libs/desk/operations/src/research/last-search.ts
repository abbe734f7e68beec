import type { Context } from '../context';
import type { Search } from '../contract';
import { viewRun } from '../runs/view-run';

const RUNS_SEARCHED = 50;

export async function findLastSearch(context: Pick<Context, 'store'>, strategy: string): Promise<Search | null> {
  const lists = ['backtest', 'study'].map((kind) =>
    context.store.runs.recent(RUNS_SEARCHED, undefined, [strategy], kind),
  );
  const run = (await Promise.all(lists))
    .flat()
    .find(({ status, request }) => status === 'done' && (request.kind !== 'backtest' || request.search));
  if (!run) return null;
  const { result, createdAt } = await viewRun<'backtest' | 'study'>(context, run);
  if (!result || !('search' in result.exhibits)) return null;
  const { simulated, exhibits } = result;
  return { run: run.id, createdAt, peeks: run.request.kind === 'study', simulated, trials: exhibits.search };
}
