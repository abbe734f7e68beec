import type { RunView } from '@leadline/domain';
import { useInfiniteQuery, useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { instant, NOTHING, percent } from '../format';
import { PROGRESS_MILLISECONDS, useKey } from '../queries';
import { linkTo } from '../route';
import { useClient } from '../session';
import { Badge } from '../ui/badge';
import { Bar } from '../ui/bar';
import { Loaded } from '../ui/loaded';
import { Older, PAGING } from '../ui/older';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { numbers, Table, type Column } from '../ui/table';

const PAGE = 30;
const IDLE_MILLISECONDS = 5000;

function Action({ run: { id, status } }: { run: RunView }): ReactNode {
  const [client, cache] = [useClient(), useQueryClient()];
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => (status === 'running' ? client.cancelRun(id) : client.retryRun(id)),
    onSettled: () => cache.invalidateQueries({ queryKey: ['runs'] }),
  });
  if (status === 'done') return null;
  return (
    <>
      <button disabled={isPending} onClick={() => mutate()}>
        {status === 'running' ? 'Cancel' : 'Retry'}
      </button>
      {error && (
        <p className="trouble" role="alert">
          {error.message}
        </p>
      )}
    </>
  );
}

function Detail({ run: { status, stage, progress, note, error, request } }: { run: RunView }): ReactNode {
  if (status === 'running')
    return (
      <>
        {stage} <Bar share={progress} /> {percent(progress, 0)} {note}
      </>
    );
  if (error !== null)
    return <span className={status === 'failed' ? 'trouble' : undefined}>{`${stage}: ${error}`}</span>;
  const options = Object.entries(request).filter(([name]) => name !== 'kind' && name !== 'strategy');
  return (
    <span className="quiet">
      {options
        .map(([name, value]) => `${name} ${typeof value === 'string' ? value : JSON.stringify(value)}`)
        .join(', ')}
    </span>
  );
}

function durationOf({ createdAt, finishedAt }: RunView): string {
  return finishedAt === null ? NOTHING : `${((Date.parse(finishedAt) - Date.parse(createdAt)) / 1000).toFixed(1)} s`;
}

const COLUMNS: Column<RunView>[] = [
  { head: 'Started', cell: ({ id, createdAt }) => <span title={`Run ${id}`}>{instant(createdAt)}</span> },
  { head: 'Status', cell: ({ status }) => <Badge label={status} /> },
  { head: 'Kind', cell: ({ request }) => request.kind },
  {
    head: 'Strategy',
    cell: ({ strategy }) => (strategy === null ? NOTHING : <a href={linkTo('strategy', strategy)}>{strategy}</a>),
  },
  { head: 'Detail', cell: (run) => <Detail run={run} />, kind: 'prose' },
  numbers('Took', durationOf),
];
const ACTIONS = numbers<RunView>('Action', (run) => <Action run={run} />);

export function Runs(): ReactNode {
  const [client, key] = [useClient(), useKey()];
  const query = useInfiniteQuery({
    ...PAGING,
    queryKey: ['runs'],
    queryFn: ({ pageParam }) => client.runPage({ limit: PAGE, cursor: pageParam }),
    staleTime: 0,
    refetchInterval: ({ state }) =>
      state.data?.pages[0].runs.some(({ status }) => status === 'running') ? PROGRESS_MILLISECONDS : IDLE_MILLISECONDS,
  });
  const columns = key?.role === 'operator' ? [...COLUMNS, ACTIONS] : COLUMNS;
  return (
    <Page title="Runs" about={key?.role === 'reader' && 'Retrying or cancelling needs an operator key.'}>
      <div className="panels tall">
        <Panel title="Newest first">
          <Loaded query={query}>
            {({ pages }) =>
              pages[0].runs.length > 0 ? (
                <Table rows={pages.flatMap(({ runs }) => runs)} columns={columns} keyOf={({ id }) => id} />
              ) : (
                <p className="empty">
                  Nothing has run yet. <code>leadline run</code> runs every strategy.
                </p>
              )
            }
          </Loaded>
          <Older query={query} />
        </Panel>
      </div>
    </Page>
  );
}
