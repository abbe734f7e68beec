import type { HeldValues, QuarantineEntry } from '@leadline/domain';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { count, exact, NOTHING } from '../format';
import { REFRESH_MILLISECONDS } from '../queries';
import { linkTo } from '../route';
import { useClient } from '../session';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Older, PAGING } from '../ui/older';
import { Panel } from '../ui/panel';
import { StartRun } from '../ui/start-run';
import { numbers, Table, type Column } from '../ui/table';

const PAGE = 50;
const LABELS = { release: 'Release', drop: 'Drop', undo: 'Undo the release' };

type Value = HeldValues['values'][number];

function Amend({ action, id }: { action: keyof typeof LABELS; id: number }): ReactNode {
  return (
    <StartRun
      label={LABELS[action]}
      request={{ kind: 'ingest', amend: { action, entries: [id] } }}
      command={['quarantine', action, String(id)]}
    />
  );
}

/** What a release would change. It is the only place with a Release button, so nobody releases values unseen. */
function Review({ entry: { id, series, status } }: { entry: QuarantineEntry }): ReactNode {
  const client = useClient();
  const query = useQuery({
    queryKey: ['held values', id],
    queryFn: () => client.request('GET /v1/quarantine/{id}', { id: String(id) }),
  });
  const show = (value: number | null): string => (value === null ? NOTHING : exact(value));
  return (
    <Panel
      title={`Held values of ${series}`}
      units={query.data && `a release would change ${count(query.data.changes, 'period')}`}
      note="To undo a release, show the released entries above."
    >
      <Loaded query={query}>
        {({ values }) => (
          <>
            <Table
              rows={values}
              isMarked={({ stored, held }) => stored !== held}
              columns={[
                { head: 'Period', cell: ({ period }) => period },
                numbers<Value>('In force', ({ stored }) => show(stored)),
                numbers<Value>('Held', ({ held }) => show(held)),
              ]}
            />
            <p className="choices">
              <Amend action="release" id={id} />
              {status === 'held' && <Amend action="drop" id={id} />}
            </p>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

const canRelease = ({ status }: QuarantineEntry): boolean => status === 'held' || status === 'dropped';

export function Quarantine(): ReactNode {
  const client = useClient();
  const [reviewed, review] = useState<number>();
  const [showsAll, showAll] = useState(false);
  const query = useInfiniteQuery({
    ...PAGING,
    queryKey: ['quarantine', showsAll],
    queryFn: ({ pageParam }) =>
      client.ledger.quarantine({ status: showsAll ? undefined : 'held', limit: PAGE, cursor: pageParam }),
    refetchInterval: REFRESH_MILLISECONDS,
  });
  const entries = query.data?.pages.flatMap((page) => page.entries) ?? [];
  const underReview = entries.find((entry) => entry.id === reviewed && canRelease(entry));
  const columns: Column<QuarantineEntry>[] = [
    { head: 'Series', cell: ({ series }) => <a href={linkTo('series', series)}>{series}</a> },
    { head: 'Status', cell: ({ status }) => <Badge label={status} /> },
    { head: 'Feed', cell: ({ feed }) => feed },
    { head: 'Vintage', cell: ({ vintage }) => vintage },
    { head: 'Why it was held', cell: ({ source, reason }) => `${source}: ${reason}`, kind: 'prose' },
    numbers('Action', (entry) =>
      canRelease(entry) ? (
        <button onClick={() => review(entry.id)}>Review</button>
      ) : (
        entry.status === 'released' && <Amend action="undo" id={entry.id} />
      ),
    ),
  ];
  return (
    <>
      <Panel title="Quarantine" note="No run sees a held vintage. Review shows its values, to release or drop.">
        <label className="controls">
          <input type="checkbox" checked={showsAll} onChange={() => showAll(!showsAll)} /> Show released and dropped
          entries too
        </label>
        <Loaded query={query}>
          {() =>
            entries.length > 0 ? (
              <Table
                rows={entries}
                columns={columns}
                keyOf={({ id }) => String(id)}
                isMarked={(entry) => entry === underReview}
              />
            ) : (
              <p className="empty">Nothing is in quarantine.</p>
            )
          }
        </Loaded>
        <Older query={query} />
      </Panel>
      {underReview && <Review key={underReview.id} entry={underReview} />}
    </>
  );
}
