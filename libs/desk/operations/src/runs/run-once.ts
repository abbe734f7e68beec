import type { RunKind, RunRequest, RunResults, RunView } from '@leadline/domain';
import type { Context } from '../context';
import { RunFailed } from '../refusals';
import { startRun } from './start-run';
import { findRun, viewRun, waitForRun } from './view-run';

const WAIT_MILLISECONDS = 10_000;
/** A failure is served for this long, so that readers cannot start runs without end. */
const RETRY_MILLISECONDS = 60_000;

/** By request. Callers who ask at the same time share one run. */
const awaited = new Map<string, Promise<RunView>>();

async function findOrStart(context: Context, strategy: string, request: RunRequest): Promise<RunView> {
  const id = await context.store.runHistory.withRequest(strategy, request);
  const earlier = id === undefined ? undefined : await findRun(context, id);
  const isOldFailure = Boolean(earlier?.error) && Date.now() - Number(earlier?.finishedAt) > RETRY_MILLISECONDS;
  const run = earlier && !isOldFailure ? await viewRun(context, earlier) : await startRun(context, request);
  return waitForRun(context, run, WAIT_MILLISECONDS);
}

/**
 * Answers a request whose result never changes. The first to ask starts a run, whose stored result answers from then on.
 * While the run is still going, this gives its id. `failure` begins the message if it fails.
 */
export async function runOnce<Kind extends RunKind>(
  context: Context,
  { strategy, failure }: { strategy: string; failure: string },
  request: RunRequest & { kind: Kind },
): Promise<RunResults[Kind] | { run: string }> {
  const key = JSON.stringify(request);
  const pending = awaited.get(key) ?? findOrStart(context, strategy, request).finally(() => awaited.delete(key));
  awaited.set(key, pending);
  const { id, result, error } = (await pending) as RunView<Kind>;
  if (error !== null) throw new RunFailed(`${failure}: ${error}`);
  return result ?? { run: id };
}
