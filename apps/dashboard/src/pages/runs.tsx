import type { RunRequest, RunView } from '@leadline/domain';
import { useInfiniteQuery, useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { instant, NOTHING, percent } from '../format';
import { PROGRESS_MILLISECONDS, useKey } from '../queries';
import { linkTo } from '../route';
import { useClient } from '../session';
import { Action, OperatorsOnly } from '../ui/action';
import { Badge } from '../ui/badge';
import { Bar } from '../ui/bar';
import { Loaded } from '../ui/loaded';
import { Older, PAGING } from '../ui/older';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { numbers, Table, type Column } from '../ui/table';

const PAGE = 30;
const IDLE_MILLISECONDS = 3000;

function CancelOrRetry({ run: { id, status } }: { run: RunView }): ReactNode {
  const [client, cache] = [useClient(), useQueryClient()];
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => (status === 'running' ? client.cancelRun(id) : client.retryRun(id)),
    onSettled: () => cache.invalidateQueries({ queryKey: ['runs'] }),
  });
  if (status === 'done') return null;
  return (
    <>
      <Action disabled={isPending} onAct={mutate}>
        {status === 'running' ? 'Cancel' : 'Retry'}
      </Action>
      {error && (
        <p className="trouble" role="alert">
          {error.message}
        </p>
      )}
    </>
  );
}

function Detail({ run: { status, stage, progress, note, error } }: { run: RunView }): ReactNode {
  if (status === 'running')
    return (
      <>
        {stage} <Bar share={progress} /> {percent(progress, 0)} {note}
      </>
    );
  if (error !== null) return <span className={status === 'failed' ? 'trouble' : undefined}>{error}</span>;
  return null;
}

function describeIngest({ feed, amend, upload, restate }: Extract<RunRequest, { kind: 'ingest' }>): string {
  if (amend && 'batch' in amend) return `${amend.action} batch ${amend.batch}`;
  if (amend)
    return `${amend.action} ${amend.entries.length === 1 ? `quarantine entry ${amend.entries[0]}` : `${amend.entries.length} quarantine entries`}`;
  return `${restate ? 'restate' : 'load'} ${feed ?? 'every feed'}${upload ? ' from a pushed file' : ''}`;
}

function describeRequest(request: RunRequest): string {
  if (request.kind === 'ingest') return describeIngest(request);
  const details = [
    'signal' in request && `of signal ${request.signal}`,
    'asOf' in request && request.asOf && `as of ${request.asOf}`,
    'from' in request && request.from && `from ${request.from}`,
    'to' in request && request.to && `to ${request.to}`,
    'search' in request && request.search && 'with a search',
  ];
  return [request.kind === 'scrambled' ? 'audit' : request.kind, ...details].filter(Boolean).join(' ');
}

function formatDuration({ createdAt, finishedAt }: RunView): string {
  return finishedAt === null ? NOTHING : `${((Date.parse(finishedAt) - Date.parse(createdAt)) / 1000).toFixed(1)} s`;
}

const COLUMNS: Column<RunView>[] = [
  { head: 'Started', cell: ({ id, createdAt }) => <span title={`Run ${id}`}>{instant(createdAt)}</span> },
  { head: 'Status', cell: ({ status }) => <Badge label={status} /> },
  { head: 'Work', cell: ({ request }) => describeRequest(request), kind: 'prose' },
  {
    head: 'Strategy',
    cell: ({ strategy }) => (strategy === null ? NOTHING : <a href={linkTo('strategy', strategy)}>{strategy}</a>),
  },
  { head: 'Detail', cell: (run) => <Detail run={run} />, kind: 'prose' },
  numbers('Took', formatDuration),
];
const ACTIONS = numbers<RunView>('Action', (run) => <CancelOrRetry run={run} />);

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
    <Page title="Runs" about={key?.role === 'reader' && <OperatorsOnly to="retry or cancel a run" />}>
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
