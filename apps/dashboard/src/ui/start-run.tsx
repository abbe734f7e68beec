import type { RunRequest, RunView } from '@leadline/domain';
import { skipToken, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { commandLine, percent } from '../format';
import { PROGRESS_MILLISECONDS, useKey } from '../queries';
import { useClient } from '../session';

interface Props {
  label: string;
  request: RunRequest;
  /** The arguments of the `leadline` command that does the same. */
  command: string[];
}

/** A button for operators, which follows its run and then reloads the page's data. Readers get the command. */
export function StartRun({ label, request, command }: Props): ReactNode {
  const [client, cache, key] = [useClient(), useQueryClient(), useKey()];
  const start = useMutation({ mutationFn: () => client.startRun(request) });
  const id = start.data?.id;
  const follow = async (runId: string): Promise<RunView> => {
    const run = await client.run(runId);
    if (run.status !== 'running')
      void cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'progress' });
    return run;
  };
  const { data: run = start.data } = useQuery({
    queryKey: ['progress', id],
    queryFn: id === undefined ? skipToken : () => follow(id),
    staleTime: Infinity,
    refetchInterval: ({ state }) => (state.data?.status ?? 'running') === 'running' && PROGRESS_MILLISECONDS,
  });

  if (!key) return null;
  if (key.role !== 'operator')
    return (
      <span className="quiet">
        An operator can run <code>{commandLine(...command)}</code>
      </span>
    );
  const isRunning = start.isPending || run?.status === 'running';
  return (
    <span className="start-run">
      <button disabled={isRunning} onClick={() => start.mutate()}>
        {label}
      </button>
      <span role="status">
        {run?.status === 'running' && `${run.stage} ${percent(run.progress, 0)} ${run.note ?? ''}`}
        {run?.status === 'done' && 'Done'}
        <span className="trouble">{start.error?.message ?? run?.error}</span>
      </span>
    </span>
  );
}
