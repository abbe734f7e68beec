import type { Calendar } from '@leadline/client';
import { describePeriod } from '@leadline/domain';
import type { ReactNode } from 'react';
import { NOTHING, relativeDay } from '../format';
import { useCalendar } from '../queries';
import { linkTo } from '../route';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { StrategyLinks } from '../ui/strategy-links';
import { Table } from '../ui/table';

export function Releases({ releases, today }: Pick<Calendar, 'releases' | 'today'>): ReactNode {
  if (releases.length === 0) return <p className="empty">No release is due.</p>;
  return (
    <Table
      rows={releases}
      columns={[
        { head: 'Series', cell: ({ series }) => <a href={linkTo('series', series)}>{series}</a> },
        { head: 'Period', cell: ({ period, frequency }) => describePeriod(period, frequency) },
        {
          head: 'Due',
          cell: ({ due, overdue }) => (
            <>
              {due}, {relativeDay(due, today)} {overdue && <Badge label="overdue" />}
            </>
          ),
        },
        {
          head: 'Read by',
          cell: ({ strategies }) => (strategies.length > 0 ? <StrategyLinks names={strategies} /> : NOTHING),
          kind: 'prose',
        },
      ]}
    />
  );
}

function Decisions({ decisions, today }: Calendar): ReactNode {
  if (decisions.length === 0) return <p className="empty">No decision is due.</p>;
  return (
    <Table
      rows={decisions}
      columns={[
        { head: 'Date', cell: ({ date }) => `${date}, ${relativeDay(date, today)}` },
        {
          head: 'Strategy',
          cell: ({ strategy, paused }) => (
            <>
              <StrategyLinks names={[strategy]} /> {paused && <Badge label="paused" />}
            </>
          ),
          kind: 'prose',
        },
        { head: 'Cutoff', cell: ({ cutoff, timeZone }) => `${cutoff ?? 'end of day'} ${timeZone}` },
      ]}
    />
  );
}

export function CalendarPage(): ReactNode {
  const query = useCalendar();
  return (
    <Page title="Calendar" about={query.data && `Until ${query.data.until}`}>
      <Loaded query={query}>
        {(calendar) => (
          <div className="panels tall">
            <Panel title="Releases" span={3} note="A release is due at its period's end plus the series' lag.">
              <Releases {...calendar} />
            </Panel>
            <Panel title="Decisions" span={3}>
              <Decisions {...calendar} />
            </Panel>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
