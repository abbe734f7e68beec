import type { Calendar, StrategyBoard } from '@leadline/client';
import { RECESSIONS_SERIES, type Decision, type KeyView, type SeriesSummary } from '@leadline/domain';
import { skipToken, useQuery, type QueryClient, type UseQueryResult } from '@tanstack/react-query';
import { shadeRecessions, type Shading } from './charts/shading';
import { useClient } from './session';

/** For what changes with no event on the stream, such as the date or a strategy's wait for data. */
export const REFRESH_MILLISECONDS = 30_000;
export const PROGRESS_MILLISECONDS = 1000;
/** What no run or event can change. */
const LASTING = ['key', 'explanation', 'finished run', 'recent runs'];

export function reloadAll(cache: QueryClient): void {
  void cache.invalidateQueries({ predicate: ({ queryKey }) => !LASTING.includes(queryKey[0] as string) });
}

export function useBoard(): UseQueryResult<StrategyBoard> {
  const client = useClient();
  return useQuery({ queryKey: ['board'], queryFn: () => client.board(), refetchInterval: REFRESH_MILLISECONDS });
}

export function useKey(): KeyView | undefined {
  const client = useClient();
  return useQuery({ queryKey: ['key'], queryFn: () => client.me(), staleTime: Infinity }).data;
}

/** Whether the key may work on feeds and queues, which belong to no one strategy. */
export function useIsAdmin(): boolean {
  const key = useKey();
  return key?.role === 'operator' && key.strategies === null;
}

export function useCalendar(): UseQueryResult<Calendar> {
  const client = useClient();
  const queryFn = (): Promise<Calendar> => client.request('GET /v1/calendar');
  return useQuery({ queryKey: ['calendar'], queryFn, refetchInterval: REFRESH_MILLISECONDS });
}

export function useRecentDecisions(name: string): Decision[] | undefined {
  const client = useClient();
  const { data } = useQuery({
    queryKey: ['recent', name],
    queryFn: () => client.request('GET /v1/strategies/{name}/recent', { name }),
  });
  return data?.decisions;
}

export function useSeriesList(): UseQueryResult<SeriesSummary[]> {
  const client = useClient();
  return useQuery({ queryKey: ['series'], queryFn: () => client.listSeries(), refetchInterval: REFRESH_MILLISECONDS });
}

/** US recessions, where the workspace holds them. They say nothing about simulated data. */
export function useRecessions(simulated: boolean): Shading | undefined {
  const client = useClient();
  const isHeld = useSeriesList().data?.some(({ name }) => name === RECESSIONS_SERIES);
  const read = async (): Promise<Shading> => shadeRecessions((await client.series(RECESSIONS_SERIES)).observations);
  const { data } = useQuery({ queryKey: ['recessions'], queryFn: isHeld && !simulated ? read : skipToken });
  return simulated ? undefined : data;
}
