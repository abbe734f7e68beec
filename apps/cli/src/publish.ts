import type { StrategyView } from '@leadline/client';
import { isRefusal, type Signal } from '@leadline/domain';
import type { Command } from 'commander';
import { say, show } from './output';
import type { Runner } from './runner';
import { describeSignal } from './views/signal';

type Runnable = Pick<StrategyView, 'name'> & Partial<Pick<StrategyView, 'definition' | 'missing' | 'reads'>>;

export interface Publication {
  signals: Signal[];
  skipped: { strategy: string; status: string; reason: string }[];
}

/** Strategies that lack data for the same cause take one line together. */
function describeWaits(entries: Runnable[]): string[] {
  const remedies = new Set(entries.flatMap(({ missing }) => missing?.remedy ?? []));
  return [...remedies].map((remedy) => {
    const group = entries.filter(({ missing }) => missing?.remedy === remedy);
    const series = new Set(group.flatMap(({ missing }) => missing?.series ?? []));
    const names = group.map(({ name }) => name).join(', ');
    const isJoint = group.length > 1 && series.size > 0;
    return `${names}: ${isJoint ? `waiting for data: ${[...series].join(', ')}. ${remedy}`.trim() : (group[0].missing?.reason ?? '')}`;
  });
}

function hasNetwork({ definition }: Runnable): boolean {
  return [definition?.network, ...Object.values(definition?.models ?? {})].some((model) => model && 'epochs' in model);
}

/** Runs each strategy and shows its signal as it comes. One that waits or fails stops no other. */
export async function publishAll(
  command: Command,
  runner: Runner,
  entries: Runnable[],
  { asOf, afterSignal }: { asOf?: string; afterSignal?: (entry: Runnable) => Promise<void> },
): Promise<Publication> {
  const publication: Publication = { signals: [], skipped: [] };
  const lackingData: Runnable[] = [];
  const skip = (entry: Runnable, status: string, reason: string): void => {
    publication.skipped.push({ strategy: entry.name, status, reason });
    if (status === 'waiting' && entry.missing) lackingData.push(entry);
    else say(`${status === 'waiting' ? '' : 'error: '}${entry.name}: ${reason}`);
    if (status !== 'waiting') process.exitCode = 1;
  };
  const publish = async (entry: Runnable): Promise<void> => {
    try {
      const { result, status, error } = await runner.finish({ kind: 'live', strategy: entry.name, asOf });
      if (!result) {
        skip(entry, status, error ?? '');
        return;
      }
      publication.signals.push(result.signal);
      show(command, describeSignal(result.signal, result.isNew));
      await afterSignal?.(entry);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      skip(entry, 'failed', error.message);
    }
  };
  const ends = new Map<string, Promise<void>>();
  // A strategy reads more others than any of those does, so this order starts each after them.
  const ordered = entries.toSorted((a, b) => (a.reads?.length ?? 0) - (b.reads?.length ?? 0));
  const start = async (group: Runnable[]): Promise<void> => {
    for (const entry of group) {
      const before = (entry.reads ?? []).flatMap((name) => ends.get(name) ?? []);
      ends.set(
        entry.name,
        Promise.all(before).then(() => publish(entry)),
      );
    }
    await Promise.all(ends.values());
  };
  // Networks take longest, and would keep the quick signals waiting for a thread.
  const slow = new Set(entries.filter(hasNetwork).map(({ name }) => name));
  const isSlow = ({ name, reads = [] }: Runnable): boolean => [name, ...reads].some((each) => slow.has(each));
  await start(ordered.filter((entry) => !isSlow(entry)));
  await start(ordered.filter(isSlow));
  for (const line of describeWaits(entries.filter((entry) => lackingData.includes(entry)))) say(line);
  for (const list of [publication.signals, publication.skipped])
    list.sort((a, b) => a.strategy.localeCompare(b.strategy));
  return publication;
}
