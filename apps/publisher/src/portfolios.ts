import type { Platform } from '@leadline/pipeline';
import type { Histories } from '@leadline/series';
import { hashOf, type Choices, type Segment, type ResolvedStrategy } from '@leadline/strategy';

/** An allocation's portfolios on each date. Only segments that no run has solved are solved, spread over the threads. */
export async function portfoliosOf(
  { numerics, cache }: Platform,
  setup: ResolvedStrategy,
  histories: Histories,
  segments: Segment[],
): Promise<Choices | undefined> {
  const { signal } = setup.strategy;
  if (signal.type !== 'allocation') return undefined;
  const keyOf = ({ key }: Segment): string => hashOf(key, signal);
  const stored = await cache.portfolios.get(segments.map(keyOf));
  const unsolved = segments.filter((segment) => !stored.has(keyOf(segment)));

  const size = Math.ceil(unsolved.length / numerics.threads);
  const shares = Array.from({ length: numerics.threads }, (_, at) => unsolved.slice(at * size, (at + 1) * size));
  const solved = await Promise.all(
    shares
      .filter((share) => share.length > 0)
      .map(async (share) => {
        const choices = await numerics.run(
          'solvePortfolios',
          setup,
          histories,
          signal,
          share.map(({ dates }) => dates),
        );
        await cache.portfolios.put(share.map((segment, at) => [keyOf(segment), choices[at]]));
        return choices;
      }),
  );
  return new Map([...stored.values(), ...solved.flat()].flatMap((choices) => [...choices]));
}
