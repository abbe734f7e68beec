import { formatDay, parseDay, type SeriesSummary, type SeriesView } from '@leadline/domain';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Point, Trace } from '../charts/plot-option';
import { count, exact, signed } from '../format';
import { useRecessions } from '../queries';
import { linkTo } from '../route';
import { useClient } from '../session';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Panel, SourceContext } from '../ui/panel';
import { numbers, Table } from '../ui/table';

const SETTLE_MILLISECONDS = 80;

interface Revision {
  period: string;
  value: number;
  latest: number;
}

interface Props {
  series: SeriesSummary;
  /** From the page's address, so that a reload or a shared link shows the same. */
  linkedDate: string | null;
  today: string;
}

/** Waits for the slider to rest, and keeps the last view on show meanwhile. */
function useView({ name, lastRelease, revisions }: SeriesSummary, date: string): UseQueryResult<SeriesView> {
  const client = useClient();
  const [asOf, setAsOf] = useState(date);
  useEffect(() => {
    const timer = setTimeout(() => setAsOf(date), SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [date]);
  return useQuery({
    queryKey: ['series', name, asOf, lastRelease, revisions],
    queryFn: () => client.series(name, asOf),
    placeholderData: keepPreviousData,
  });
}

function Revisions({ then, now }: { then: SeriesView; now: SeriesView }): ReactNode {
  if (then.asOf === now.asOf) return <p className="empty">Move the date back to see what has been revised since.</p>;
  const latest = new Map(now.observations.map(({ period, value }) => [period, value]));
  const revised = then.observations
    .map(({ period, value }) => ({ period, value, latest: latest.get(period) ?? value }))
    .filter((row) => row.latest !== row.value);
  if (revised.length === 0) return <p className="empty">No value known on {then.asOf} has been revised since.</p>;
  return (
    <>
      <p>
        Periods revised since {then.asOf}: {revised.length}
      </p>
      <Table
        rows={revised.toReversed()}
        columns={[
          { head: 'Period', cell: ({ period }) => period },
          numbers<Revision>('Then', ({ value }) => exact(value)),
          numbers<Revision>('Now', (row) => exact(row.latest)),
          numbers<Revision>('Change', (row) => signed(row.latest - row.value)),
        ]}
      />
    </>
  );
}

function Releases({ view: { observations, asOf } }: { view: SeriesView }): ReactNode {
  if (observations.length === 0) return <p className="empty">Nothing had been released by {asOf}.</p>;
  return (
    <Table
      rows={observations.toReversed()}
      columns={[
        { head: 'Period', cell: ({ period }) => period },
        numbers<SeriesView['observations'][number]>('Value', ({ value }) => exact(value)),
        {
          head: 'Known from',
          cell: ({ releasedOn, estimated }) => (
            <>
              {releasedOn} {estimated && <Badge label="estimated" />}
            </>
          ),
        },
      ]}
    />
  );
}

function buildTraces(then: SeriesView, now: SeriesView): Trace[] {
  const toPoints = ({ observations }: SeriesView): Point[] => observations.map(({ period, value }) => [period, value]);
  const known = { name: `as known on ${then.asOf}`, points: toPoints(then) };
  return then.asOf === now.asOf ? [known] : [known, { name: 'as known today', points: toPoints(now), style: 'thin' }];
}

/** One series as it was known on a date, over the same series today. */
export function SeriesAsOf({ series, linkedDate, today }: Props): ReactNode {
  const { name, description, frequency, feed, simulated, first, trueVintages, lag } = series;
  const [chosen, choose] = useState(
    linkedDate !== null && !Number.isNaN(parseDay(linkedDate)) ? linkedDate : undefined,
  );
  const date = chosen ?? today;
  const [then, now] = [useView(series, date), useView(series, today)];
  const shownDate = chosen && then.data?.asOf;
  useEffect(() => {
    if (shownDate !== undefined) history.replaceState(null, '', linkTo('series', name, shownDate));
  }, [name, shownDate]);
  const recessions = useRecessions(simulated);
  return (
    <SourceContext value={{ source: `the ${feed} feed`, simulated }}>
      <Panel
        title={name}
        units={[description, frequency].filter(Boolean).join(', ')}
        span={4}
        note={!trueVintages && `Release dates are estimated as ${count(lag, 'day')} after each period ends.`}
      >
        <div className="controls">
          <label>
            As of{' '}
            <input
              type="date"
              min={first}
              max={today}
              value={date}
              onChange={({ target }) => !Number.isNaN(parseDay(target.value)) && choose(target.value)}
            />
          </label>
          <input
            type="range"
            aria-label="As-of slider"
            aria-valuetext={date}
            min={parseDay(first)}
            max={parseDay(today)}
            value={parseDay(date)}
            onChange={({ target }) => choose(formatDay(target.valueAsNumber))}
          />
        </div>
        <Loaded query={then}>
          {(view) => (
            <Plot
              height={280}
              traces={buildTraces(view, now.data ?? view)}
              y={{ format: 'exact' }}
              shading={recessions}
              until={view.observations.at(-1)?.period}
            />
          )}
        </Loaded>
      </Panel>
      <Panel title="Revisions" span={2}>
        {series.revisions === 0 ? (
          <p className="empty">This series holds no revisions, so an earlier date only hides what came out later.</p>
        ) : (
          <Loaded query={now}>{(view) => <Revisions then={then.data ?? view} now={view} />}</Loaded>
        )}
      </Panel>
      <Panel title="Releases" units={`as known on ${then.data?.asOf ?? date}, newest first`}>
        {then.data && <Releases view={then.data} />}
      </Panel>
    </SourceContext>
  );
}
