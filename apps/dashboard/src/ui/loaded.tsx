import type { ReactNode } from 'react';
import { Boundary } from './boundary';
import { Notice } from './notice';

interface Props<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A failed reload keeps what was loaded before, under the error. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: Props<Data>): ReactNode {
  return (
    <>
      {error && (
        <Notice tone="bad">
          <span>Could not load this: {error.message}</span>
          <button onClick={() => refetch()}>Try again</button>
        </Notice>
      )}
      {data === undefined && !error && (
        <p className="loading" role="status">
          Loading…
        </p>
      )}
      {data !== undefined && <Boundary>{children(data)}</Boundary>}
    </>
  );
}
