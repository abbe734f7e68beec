import { isRefusal, type Signal } from '@leadline/domain';
import type { StrategyEntry } from '@leadline/strategy';
import type { Command } from 'commander';
import { say, show } from './output';
import type { Runner } from './runner';
import { describeSignal } from './views/signal';

type Runnable = Pick<StrategyEntry, 'name' | 'definition'>;

export interface Publication {
  signals: Signal[];
  skipped: { strategy: string; status: string; reason: string }[];
}

/** Runs each strategy and shows its signal as it comes. One that waits or fails stops no other. */
export async function publishAll(
  command: Command,
  runner: Runner,
  entries: Runnable[],
  asOf?: string,
): Promise<Publication> {
  const publication: Publication = { signals: [], skipped: [] };
  const skip = (strategy: string, status: string, reason: string): void => {
    publication.skipped.push({ strategy, status, reason });
    say(`${status === 'waiting' ? '' : 'error: '}${strategy}: ${reason}`);
    if (status !== 'waiting') process.exitCode = 1;
  };
  const publish = async ({ name }: Runnable): Promise<void> => {
    try {
      const { result, status, error } = await runner.finish({ kind: 'live', strategy: name, asOf });
      if (!result) {
        skip(name, status, error ?? '');
        return;
      }
      publication.signals.push(result.signal);
      show(command, describeSignal(result.signal, result.isNew));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      skip(name, 'failed', error.message);
    }
  };
  // Networks take longest, and would keep the quick signals waiting for a thread.
  await Promise.all(entries.filter(({ definition }) => !definition?.network).map(publish));
  await Promise.all(entries.filter(({ definition }) => definition?.network).map(publish));
  for (const list of [publication.signals, publication.skipped])
    list.sort((a, b) => a.strategy.localeCompare(b.strategy));
  return publication;
}
