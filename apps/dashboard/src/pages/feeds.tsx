import type { FeedView } from '@leadline/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { figure, instant } from '../format';
import { REFRESH_MILLISECONDS, useIsAdmin, useKey } from '../queries';
import { useClient } from '../session';
import { OperatorsOnly } from '../ui/action';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { StartRun } from '../ui/start-run';
import { numbers, Table, type Column } from '../ui/table';
import { Quarantine } from './quarantine';

function feedState({ error, series, staleSeries, status }: FeedView): string {
  if (error !== null) return 'broken';
  if (status.failed) return 'failed';
  if (status.held > 0) return 'held';
  if (series === 0) return 'empty';
  return staleSeries > 0 ? 'stale' : 'fresh';
}

function LastLoad({ feed: { error, status } }: { feed: FeedView }): ReactNode {
  const { outcome, failed, lastAttemptAt, lastSuccessAt, nextFetchAt } = status;
  const times = [
    lastAttemptAt && `Tried ${instant(lastAttemptAt)}.`,
    failed && lastSuccessAt && `Last loaded ${instant(lastSuccessAt)}.`,
    nextFetchAt && `Next ${instant(nextFetchAt)}.`,
  ];
  return (
    <>
      <p className={failed || error !== null ? 'trouble' : undefined}>{error ?? outcome ?? 'never loaded'}</p>
      <p className="quiet">{times.filter(Boolean).join(' ')}</p>
    </>
  );
}

const COLUMNS: Column<FeedView>[] = [
  { head: 'Feed', cell: ({ name }) => name },
  {
    head: 'State',
    cell: (feed) => (
      <>
        <Badge label={feedState(feed)} />
        {feed.simulated && <Badge label="simulated" />}
      </>
    ),
  },
  { head: 'Description', kind: 'prose', cell: ({ description }) => description },
  { head: 'Last load', kind: 'prose', cell: (feed) => <LastLoad feed={feed} /> },
  { head: 'Source', cell: ({ source }) => figure(source) },
  numbers('Series', ({ series }) => figure(series)),
  numbers('Stale', ({ staleSeries }) => figure(staleSeries)),
  numbers('Held', ({ status }) => figure(status.held)),
  numbers('Last release', ({ lastRelease }) => figure(lastRelease)),
];

export function Feeds(): ReactNode {
  const [client, key, isAdmin] = [useClient(), useKey(), useIsAdmin()];
  const query = useQuery({ queryKey: ['feeds'], queryFn: () => client.feeds(), refetchInterval: REFRESH_MILLISECONDS });
  return (
    <Page title="Feeds" actions={<StartRun label="Load the feeds" request={{ kind: 'ingest' }} command={['ingest']} />}>
      <div className="panels tall">
        <Panel title="All feeds">
          <Loaded query={query}>
            {(feeds) =>
              feeds.length > 0 ? (
                <Table rows={feeds} columns={COLUMNS} />
              ) : (
                <p className="empty">
                  There is no feed yet. <code>leadline feed add</code> writes one.
                </p>
              )
            }
          </Loaded>
        </Panel>
        {isAdmin && <Quarantine />}
        {key && !isAdmin && (
          <Notice>
            <OperatorsOnly to="see or release what is held" command={['quarantine']} />
          </Notice>
        )}
      </div>
    </Page>
  );
}
