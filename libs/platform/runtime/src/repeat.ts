import { setTimeout } from 'node:timers/promises';

/** Does the work now, and again after each pause. The returned function stops it, and waits for a round in progress. */
export function repeat(
  milliseconds: number,
  work: () => Promise<unknown>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopping = new AbortController();
  const rounds = (async () => {
    while (!stopping.signal.aborted) {
      await work().catch(onError);
      await setTimeout(milliseconds, undefined, { signal: stopping.signal }).catch(() => undefined);
    }
  })();
  return () => {
    stopping.abort();
    return rounds;
  };
}
