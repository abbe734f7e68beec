import type { RunView } from '@leadline/domain';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { PROGRESS_MILLISECONDS, reloadAll } from './queries';
import { useClient } from './session';

const IDLE_MILLISECONDS = 3000;
const CHANGING_KINDS = ['ingest', 'live', 'backtest', 'study'];

/** The newest runs, whoever started them. The stream tells only of signals, so these are polled. */
export function useRecentRuns(): RunView[] | undefined {
  const client = useClient();
  return useQuery({
    queryKey: ['recent runs'],
    queryFn: () => client.runs(),
    refetchInterval: ({ state }) =>
      state.data?.some(({ status }) => status === 'running') ? PROGRESS_MILLISECONDS : IDLE_MILLISECONDS,
  }).data;
}

/** Reloads the page's data whenever a run ends that may have changed it. */
export function useReloadAfterRuns(): void {
  const cache = useQueryClient();
  const ended = useRecentRuns()?.filter(({ request }) => CHANGING_KINDS.includes(request.kind));
  const latest = ended?.reduce(
    (last, { finishedAt }) => (finishedAt !== null && finishedAt > last ? finishedAt : last),
    '',
  );
  const seen = useRef<string>(undefined);
  useEffect(() => {
    if (seen.current !== undefined && seen.current !== latest) reloadAll(cache);
    seen.current = latest;
  }, [cache, latest]);
}
