import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';

/** How `useInfiniteQuery` follows the API's cursors. */
export const PAGING = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: ({ next }: { next: string | null }) => next,
};

export function Older({ query }: { query: UseInfiniteQueryResult }): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <button className="older" disabled={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
      Show older
    </button>
  );
}
