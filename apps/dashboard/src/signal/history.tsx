import { describeDecision, type Signal } from '@leadline/domain';
import { useInfiniteQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { instant } from '../format';
import { useClient } from '../session';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Older, PAGING } from '../ui/older';
import { Panel } from '../ui/panel';
import { Table, type Column } from '../ui/table';
import { WhyItMoved } from './explanation';

const PAGE = 10;

function remarksOn({ changed, corrects, replacedBy, tradable, expiredAtPublication, retraction }: Signal): ReactNode {
  const labels = {
    changed,
    correction: corrects !== null,
    replaced: replacedBy !== undefined,
    'not tradable': tradable === false,
    late: expiredAtPublication,
    retracted: retraction,
  };
  return Object.entries(labels).map(([label, applies]) => applies && <Badge key={label} label={label} />);
}

/** The published signals, and why the chosen one moved. */
export function History({ latest }: { latest: Signal }): ReactNode {
  const client = useClient();
  const [picked, pick] = useState<Signal>();
  const chosen = picked ?? latest;
  const query = useInfiniteQuery({
    ...PAGING,
    queryKey: ['signals', latest.strategy],
    queryFn: ({ pageParam }) => client.signals({ strategy: latest.strategy, limit: PAGE, cursor: pageParam }),
  });
  const columns: Column<Signal>[] = [
    {
      head: 'As of',
      cell: (signal) => (
        <button className="link" aria-pressed={signal.id === chosen.id} onClick={() => pick(signal)}>
          {signal.asOf}
        </button>
      ),
    },
    {
      head: 'Call',
      cell: (signal) => {
        const { headline, detail } = describeDecision(signal, signal.topic);
        return (
          <>
            <b>{headline}</b> · {detail} {remarksOn(signal)}
          </>
        );
      },
      kind: 'prose',
    },
    { head: 'Published', cell: ({ publishedAt }) => instant(publishedAt) },
  ];
  return (
    <>
      <WhyItMoved signal={chosen} />
      <Panel
        title="Published signals"
        span={3}
        note={`Choose a date to see why it moved. Chosen: signal ${chosen.id}.`}
      >
        <Loaded query={query}>
          {({ pages }) => (
            <Table
              rows={pages.flatMap(({ signals }) => signals)}
              columns={columns}
              isMarked={({ id }) => id === chosen.id}
            />
          )}
        </Loaded>
        <Older query={query} />
      </Panel>
    </>
  );
}
