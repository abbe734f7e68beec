import { formatDay, Refusal, type RunView, type WhatIf } from '@leadline/domain';
import { clockNow } from '@leadline/runtime';
import { localTime } from '@leadline/strategy';
import { requireScope, type Context } from '../context';
import { RunFailed } from '../refusals';
import { startRun } from '../runs/start-run';
import { findRun, viewRun, waitForRun } from '../runs/view-run';

/** A question takes longer than this only when models must first be fitted. */
const WAIT_MILLISECONDS = 3000;

interface Question {
  asOf?: string;
  set: Record<string, number>;
  /** The run of the same question, if it was asked before and was still under way. */
  run?: string;
}

async function findOrStart(
  context: Context,
  strategy: string,
  { asOf, set, run }: Question,
): Promise<RunView<'whatif'>> {
  if (run !== undefined) {
    const earlier = await findRun(context, run);
    if (earlier.request.kind !== 'whatif') throw new Refusal(`Run ${run} is not a what-if question`);
    return viewRun(context, earlier);
  }
  const { decide } = await context.workspace.strategy(strategy);
  const today = formatDay(localTime(decide.timeZone, clockNow(context.settings)).day);
  return startRun(context, { kind: 'whatif', strategy, asOf: asOf ?? today, set });
}

/** The run is removed as its answer is given, so that a question leaves nothing behind. */
export async function askWhatIf(
  context: Context,
  strategy: string,
  question: Question,
): Promise<WhatIf | { run: string }> {
  requireScope(context.caller, strategy);
  const { id, status, result, error } = await waitForRun(
    context,
    await findOrStart(context, strategy, question),
    WAIT_MILLISECONDS,
  );
  if (status === 'running') return { run: id };
  await context.store.runHistory.remove(id);
  if (result) return result;
  throw new RunFailed(`${strategy}: ${error ?? status}`);
}
