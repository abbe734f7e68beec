import { differencesBetween, type RunRequest } from '@leadline/domain';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { percent } from '../format';
import { useKey } from '../queries';
import { useRecentRuns } from '../recent-runs';
import { useClient } from '../session';
import { Action, OperatorsOnly } from './action';

interface Props {
  label: string;
  request: RunRequest;
  /** The arguments of the `leadline` command that does the same. */
  command: string[];
}

/** A button for operators, and the command for readers. Both see the progress of such a run, whoever started it. */
export function StartRun({ label, request, command }: Props): ReactNode {
  const [client, cache, key] = [useClient(), useQueryClient(), useKey()];
  const start = useMutation({
    mutationFn: () => client.startRun(request),
    onSuccess: () => cache.invalidateQueries({ queryKey: ['recent runs'] }),
  });
  const last = useRecentRuns()?.find((run) => differencesBetween(run.request, request).length === 0);
  const isRunning = last?.status === 'running';
  // How an earlier run ended is no news to someone who did not press the button.
  const own = last?.id === start.data?.id ? last : undefined;
  if (!key) return null;
  return (
    <span className="start-run">
      {key.role === 'operator' ? (
        <Action disabled={start.isPending || isRunning} onAct={start.mutate}>
          {label}
        </Action>
      ) : (
        <OperatorsOnly to={label.toLowerCase()} command={command} />
      )}
      <span role="status">
        {isRunning && `Running: ${last.note ?? last.stage} ${percent(last.progress, 0)}`}
        {own?.status === 'done' && 'Done'}
        <span className="trouble">{start.error?.message ?? own?.error}</span>
      </span>
    </span>
  );
}
