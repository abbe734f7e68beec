import type { QuarantineEntry } from '@leadline/domain';
import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { REFRESH_MILLISECONDS } from '../queries';
import { linkTo } from '../route';
import { useClient } from '../session';
import { Loaded } from '../ui/loaded';
import { Older, PAGING } from '../ui/older';
import { Panel } from '../ui/panel';
import { StartRun } from '../ui/start-run';
import { numbers, Table, type Column } from '../ui/table';

const PAGE = 50;
const ACTIONS = [
  ['release', 'Release'],
  ['drop', 'Drop'],
] as const;

const ENTRY_COLUMNS: Column<QuarantineEntry>[] = [
  { head: 'Series', cell: ({ series }) => <a href={linkTo('series', series)}>{series}</a> },
  { head: 'Feed', cell: ({ feed }) => feed },
  { head: 'Vintage', cell: ({ vintage }) => vintage },
  { head: 'Why it is held', cell: ({ source, reason }) => `${source}: ${reason}`, kind: 'prose' },
  numbers('Action', ({ id }) =>
    ACTIONS.map(([action, label]) => (
      <StartRun
        key={action}
        label={label}
        request={{ kind: 'ingest', amend: { action, entries: [id] } }}
        command={['quarantine', action, String(id)]}
      />
    )),
  ),
];

export function Quarantine(): ReactNode {
  const client = useClient();
  const query = useInfiniteQuery({
    ...PAGING,
    queryKey: ['quarantine'],
    queryFn: ({ pageParam }) => client.ledger.quarantine({ status: 'held', limit: PAGE, cursor: pageParam }),
    refetchInterval: REFRESH_MILLISECONDS,
  });
  return (
    <Panel title="Quarantine" note="No run sees a held vintage. Release loads it, and Drop keeps it out.">
      <Loaded query={query}>
        {({ pages }) =>
          pages[0].entries.length > 0 ? (
            <Table
              rows={pages.flatMap(({ entries }) => entries)}
              columns={ENTRY_COLUMNS}
              keyOf={({ id }) => String(id)}
            />
          ) : (
            <p className="empty">Nothing is in quarantine.</p>
          )
        }
      </Loaded>
      <Older query={query} />
    </Panel>
  );
}
