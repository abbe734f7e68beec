import { NotFound, Refusal, type Amendment, type RunKind, type RunRequest, type RunView } from '@leadline/domain';
import { ingestTasks, strategyTasks } from '@leadline/pipeline';
import type { Strategy } from '@leadline/strategy';
import { audited, type Context } from '../context';
import { findSignal } from '../lookups';
import { findRun, viewRun } from './view-run';

type IngestRequest = Extract<RunRequest, { kind: 'ingest' }>;

/** Stores a run and wakes its first workers. The caller must have been allowed to ask for it. */
export async function startRun<Kind extends RunKind>(
  context: Context,
  request: RunRequest & { kind: Kind },
): Promise<RunView<Kind>>;
export async function startRun(context: Context, request: RunRequest): Promise<RunView> {
  const { store, dispatcher, logger } = context;
  const [strategy, tasks] =
    request.kind === 'ingest'
      ? [null, ingestTasks(request, await feedsToLoad(context, request))]
      : [await strategyToRun(context, request), strategyTasks(request)];
  const run = await audited(
    context,
    () => store.runs.create(request, strategy, tasks),
    ({ id }) => (request.kind === 'live' || request.kind === 'ingest' ? ['run.start', id, request] : undefined),
  );
  logger.info({ runId: run.id, kind: request.kind, strategy: run.strategy?.name }, 'run started');
  await dispatcher.dispatch(await store.runs.openTasks({ runId: run.id }));
  return viewRun(context, run);
}

async function feedsToLoad(context: Context, { feed, amend }: IngestRequest): Promise<string[]> {
  if (amend) return feedsToAmend(context, amend);
  if (feed === undefined) return context.workspace.feedNames();
  await context.workspace.feed(feed);
  return [feed];
}

/** The feeds that an amendment would change. Refuses one that cannot be made. */
async function feedsToAmend({ store: { feeds } }: Context, amendment: Amendment): Promise<string[]> {
  if ('batch' in amendment) {
    const { batch: id, action } = amendment;
    const batch = await feeds.batch(id);
    if (!batch) throw new NotFound(`There is no batch ${id}`);
    if (batch.kind !== 'delivery' && batch.kind !== 'release')
      throw new Refusal(`Batch ${id} is a ${batch.kind}, and brought no data of its own`);
    if ((batch.status === 'withdrawn') === (action === 'withdraw'))
      throw new Refusal(`Batch ${id} is ${action === 'withdraw' ? 'withdrawn already' : 'not withdrawn'}`);
    return [batch.feed];
  }
  const entries = new Map((await feeds.quarantine.find(amendment.entries)).map((entry) => [entry.id, entry]));
  for (const id of amendment.entries) {
    const { status, batchId } = entries.get(id) ?? {};
    if (!status) throw new NotFound(`There is no quarantine entry ${id}`);
    if (amendment.action === 'undo') {
      if (status !== 'released')
        throw new Refusal(`Quarantine entry ${id} is ${status}, so there is no release to undo`);
      if (batchId === null)
        throw new Refusal(
          `No batch is known for the release of entry ${id}. \`leadline batches\` lists those that can be withdrawn`,
        );
    } else if (status !== 'held' && !(status === 'dropped' && amendment.action === 'release')) {
      throw new Refusal(`Quarantine entry ${id} is ${status} already`);
    }
  }
  return [...new Set([...entries.values()].map(({ feed }) => feed))];
}

/** A run keeps its own copy of the strategy. One that looks back at an earlier run takes that run's copy. */
async function strategyToRun(context: Context, request: Exclude<RunRequest, IngestRequest>): Promise<Strategy> {
  if ('strategy' in request) {
    const strategy = await context.workspace.strategy(request.strategy);
    const enabled = request.kind === 'backtest' ? request.search : undefined;
    return { ...strategy, search: { ...strategy.search, enabled: enabled ?? strategy.search.enabled } };
  }
  const id = 'signal' in request ? (await findSignal(context, request.signal)).lineage.run : request.backtest;
  const earlier = await findRun(context, id);
  if (!earlier.strategy || !earlier.pin) throw new Refusal(`Run ${earlier.id} made no decisions`);
  return earlier.strategy;
}
