import type { SeriesSummary } from '@leadline/domain';
import { useState, type ReactNode } from 'react';
import { figure, relativeDay } from '../format';
import { useBoard, useSeriesList } from '../queries';
import { linkTo, type Route } from '../route';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { StartRun } from '../ui/start-run';
import { numbers, Table, type Column } from '../ui/table';
import { SeriesAsOf } from './series-as-of';

type Chosen = Pick<Route, 'name' | 'asOf'>;

function columnsOn(today: string): Column<SeriesSummary>[] {
  return [
    { head: 'Series', cell: ({ name }) => <a href={linkTo('series', name)}>{name}</a> },
    {
      head: 'State',
      cell: ({ stale, simulated, feedDeleted }) => (
        <>
          <Badge label={feedDeleted ? 'feed deleted' : stale ? 'stale' : 'fresh'} />
          {simulated && <Badge label="simulated" />}
        </>
      ),
    },
    { head: 'Description', cell: ({ description }) => description, kind: 'prose' },
    { head: 'Feed', cell: ({ feed }) => feed },
    { head: 'Frequency', cell: ({ frequency }) => frequency },
    { head: 'Last period', cell: ({ last }) => last },
    numbers('Its release', ({ lastRelease }) => <span title={lastRelease}>{relativeDay(lastRelease, today)}</span>),
    { head: 'Fresh until', cell: ({ freshUntil }) => freshUntil },
    { head: 'Dating', cell: ({ trueVintages }) => (trueVintages ? 'true vintages' : 'estimated') },
    numbers('Revisions', ({ revisions }) => figure(revisions)),
  ];
}

/** The most revised, and real before simulated. */
function mostTelling(all: SeriesSummary[]): SeriesSummary {
  return all.toSorted((a, b) => b.revisions - a.revisions || Number(a.simulated) - Number(b.simulated))[0];
}

function Catalogue({ all, name, asOf, today }: Chosen & { all: SeriesSummary[]; today: string }): ReactNode {
  const [filter, setFilter] = useState('');
  if (all.length === 0)
    return (
      <Notice>
        <span>No series is stored yet.</span>
        <StartRun label="Load the feeds" request={{ kind: 'ingest' }} command={['ingest']} />
      </Notice>
    );
  const chosen = name === null ? mostTelling(all) : all.find((each) => each.name === name);
  const rows = all.filter((each) =>
    [each.name, each.description, each.feed].join(' ').toLowerCase().includes(filter.trim().toLowerCase()),
  );
  return (
    <div className="panels">
      {chosen ? (
        <SeriesAsOf key={chosen.name} series={chosen} linkedDate={asOf} today={today} />
      ) : (
        <Notice>There is no series {name}.</Notice>
      )}
      <Panel title="All series" note={`${rows.length} of ${all.length} match.`}>
        <label className="controls">
          Filter <input type="search" value={filter} onChange={({ target }) => setFilter(target.value)} />
        </label>
        <div className="tall">
          <Table rows={rows} columns={columnsOn(today)} isMarked={(row) => row === chosen} />
        </div>
      </Panel>
    </div>
  );
}

export function SeriesPage({ name, asOf }: Chosen): ReactNode {
  const [query, board] = [useSeriesList(), useBoard()];
  const stale = query.data?.filter((each) => each.stale).length;
  return (
    <Page title="Series" about={query.data && `${query.data.length} stored · ${figure(stale)} stale`}>
      <Loaded query={board}>
        {({ today }) => (
          <Loaded query={query}>{(all) => <Catalogue all={all} name={name} asOf={asOf} today={today} />}</Loaded>
        )}
      </Loaded>
    </Page>
  );
}
