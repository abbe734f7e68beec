import type { Comparison, Trial } from '@leadline/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Differences, Leads, Overlay, type NumberedTrial } from '../compare/charts';
import { commandLine, count, figure, instant, NOTHING, signed } from '../format';
import { useBoard } from '../queries';
import { useClient } from '../session';
import { metricHead, metricValue } from '../signal/metrics';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { numbers, Table, type Column } from '../ui/table';

function PairedTest({
  trial: { paired, unpaired, against },
  trials,
}: {
  trial: Trial;
  trials: NumberedTrial[];
}): ReactNode {
  const other = trials.find(({ run }) => run === against)?.label;
  if (!paired) return <span className="quiet">{unpaired ?? NOTHING}</span>;
  const { standing, advantage, interval, pValue, outcomes } = paired;
  const range = interval ? `95% interval ${interval.map(signed).join(' to ')}, ` : '';
  return (
    <>
      <Badge label={standing} /> beside {other}: {signed(advantage)} ({range}p {figure(pValue)}) on{' '}
      {count(outcomes, 'shared outcome')}
    </>
  );
}

function Trials({ comparison: { trials: plain, omitted, untried } }: { comparison: Comparison }): ReactNode {
  const trials = plain.map((trial, at): NumberedTrial => ({ ...trial, label: `#${at + 1} ${trial.strategy}` }));
  const types = new Map(
    trials.flatMap(({ scores, definition }) =>
      Object.keys(scores).map((key) => [key, definition.signal.type] as const),
    ),
  );
  const columns: Column<NumberedTrial>[] = [
    {
      head: 'Backtest',
      cell: ({ label, simulated }) => (
        <>
          {label} {simulated && <Badge label="simulated" />}
        </>
      ),
    },
    {
      head: 'Dates',
      cell: ({ from, to }) => [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' ') || 'all',
    },
    { head: 'Finished', cell: ({ finishedAt }) => instant(finishedAt) },
    {
      head: 'Edge',
      cell: ({ edge, edgeReason }) => (
        <>
          <Badge label={edge} /> {edgeReason}
        </>
      ),
    },
    { head: 'Paired test', cell: (trial) => <PairedTest trial={trial} trials={trials} />, kind: 'prose' },
    ...[...types].map(([key, type]) =>
      numbers<Trial>(metricHead(key, type), ({ scores }) => metricValue(key, type, scores[key])),
    ),
  ];
  return (
    <>
      {untried.map((name) => (
        <Notice key={name}>
          <span>
            {name} has no backtest yet. <code>{commandLine('backtest', name)}</code> makes one.
          </span>
        </Notice>
      ))}
      {trials.length > 0 && (
        <>
          <Panel
            title="Backtests"
            units="oldest first"
            note={omitted > 0 && `${count(omitted, 'older backtest')} left out.`}
          >
            <Table rows={trials} columns={columns} />
          </Panel>
          <Overlay trials={trials} />
          <Leads trials={trials} />
          <Differences trials={trials} />
        </>
      )}
    </>
  );
}

/** Every stored backtest of the chosen strategies, side by side. */
export function ComparePage({ name }: { name: string | null }): ReactNode {
  const client = useClient();
  const names = useBoard().data?.strategies.map((each) => each.name) ?? [];
  const [strategies, choose] = useState(name === null ? [] : [name]);
  const query = useQuery({
    queryKey: ['comparison', strategies],
    queryFn: () => client.request('GET /v1/comparison', { strategies }),
    enabled: strategies.length > 0,
    placeholderData: keepPreviousData,
  });
  const toggle = (each: string): void =>
    choose(strategies.includes(each) ? strategies.filter((other) => other !== each) : [...strategies, each]);
  return (
    <Page
      title="Compare"
      about="Each backtest is tested against the one before it, on the dates that both have scored."
    >
      <div className="panels">
        <fieldset className="choices" aria-label="Strategies to compare">
          {names.map((each) => (
            <label key={each}>
              <input type="checkbox" checked={strategies.includes(each)} onChange={() => toggle(each)} /> {each}
            </label>
          ))}
        </fieldset>
        {strategies.length === 0 ? (
          <p className="empty">Choose one strategy to see its versions, or several to set them side by side.</p>
        ) : (
          <Loaded query={query}>{(comparison) => <Trials comparison={comparison} />}</Loaded>
        )}
      </div>
    </Page>
  );
}
