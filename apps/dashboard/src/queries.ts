import type { KeyView, SeriesSummary } from '@leadline/domain';
import type { StrategyBoard } from '@leadline/client';
import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { shadingOf, type Shading } from './charts/shading';
import { useClient } from './session';

/** For what changes with no event on the stream, such as the date or a strategy's wait for data. */
export const REFRESH_MILLISECONDS = 30_000;
export const PROGRESS_MILLISECONDS = 1000;
const RECESSIONS = 'USREC';

export function useBoard(): UseQueryResult<StrategyBoard> {
  const client = useClient();
  return useQuery({ queryKey: ['board'], queryFn: () => client.board(), refetchInterval: REFRESH_MILLISECONDS });
}

export function useKey(): KeyView | undefined {
  const client = useClient();
  return useQuery({ queryKey: ['key'], queryFn: () => client.me(), staleTime: Infinity }).data;
}

export function useSeriesList(): UseQueryResult<SeriesSummary[]> {
  const client = useClient();
  return useQuery({ queryKey: ['series'], queryFn: () => client.listSeries(), refetchInterval: REFRESH_MILLISECONDS });
}

/** US recessions, where the workspace holds them. They say nothing about simulated data. */
export function useRecessions(simulated: boolean): Shading | undefined {
  const client = useClient();
  const isHeld = useSeriesList().data?.some(({ name }) => name === RECESSIONS);
  const read = async (): Promise<Shading> => {
    const { observations } = await client.series(RECESSIONS);
    return shadingOf(`US recessions (${RECESSIONS})`, observations);
  };
  const { data } = useQuery({ queryKey: ['recessions'], queryFn: isHeld && !simulated ? read : skipToken });
  return simulated ? undefined : data;
}
