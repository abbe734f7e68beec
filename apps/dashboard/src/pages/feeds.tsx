import type { FeedView } from '@leadline/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { figure } from '../format';
import { REFRESH_MILLISECONDS, useKey } from '../queries';
import { useClient } from '../session';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { StartRun } from '../ui/start-run';
import { numbers, Table, type Column } from '../ui/table';
import { Fetches, Quarantine } from './quarantine';

function stateOf({ error, series, staleSeries }: FeedView): string {
  if (error !== null) return 'broken';
  if (series === 0) return 'empty';
  return staleSeries > 0 ? 'stale' : 'fresh';
}

const COLUMNS: Column<FeedView>[] = [
  { head: 'Feed', cell: ({ name }) => name },
  {
    head: 'State',
    cell: (feed) => (
      <>
        <Badge label={stateOf(feed)} />
        {feed.simulated && <Badge label="simulated" />}
      </>
    ),
  },
  {
    head: 'Description',
    kind: 'prose',
    cell: ({ description, error }) => (error === null ? description : <span className="trouble">{error}</span>),
  },
  { head: 'Source', cell: ({ source }) => figure(source) },
  numbers('Series', ({ series }) => figure(series)),
  numbers('Stale', ({ staleSeries }) => figure(staleSeries)),
  numbers('Last release', ({ lastRelease }) => figure(lastRelease)),
];

export function Feeds(): ReactNode {
  const [client, key] = [useClient(), useKey()];
  const seesLedger = key?.role === 'operator' && key.strategies === null;
  const query = useQuery({ queryKey: ['feeds'], queryFn: () => client.feeds(), refetchInterval: REFRESH_MILLISECONDS });
  return (
    <Page title="Feeds" actions={<StartRun label="Load the feeds" request={{ kind: 'ingest' }} command={['ingest']} />}>
      <div className="panels">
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
        {seesLedger && <Fetches />}
        {seesLedger && <Quarantine />}
        {key && !seesLedger && (
          <Notice>Fetches and the quarantine need an operator key that covers every strategy.</Notice>
        )}
      </div>
    </Page>
  );
}
