import type { Trial } from '@leadline/client';
import type { Backtest } from '@leadline/domain';
import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Trace } from '../charts/plot-option';
import { readExhibit, toPoints } from '../record/exhibits';
import { useClient } from '../session';
import { chooseGauge } from '../signal/gauge';
import { Panel } from '../ui/panel';

export type NumberedTrial = Trial & { label: string };

interface Props {
  trials: NumberedTrial[];
}

const MOST_OVERLAID = 6;

/** The newest backtests on one chart: their wealth where they trade, and otherwise their decisions. */
export function Overlay({ trials }: Props): ReactNode {
  const client = useClient();
  const { type } = trials[trials.length - 1].definition.signal;
  const alike = trials.filter(({ definition }) => definition.signal.type === type).slice(-MOST_OVERLAID);
  const backtests = useQueries({
    queries: alike.map(({ run }) => ({
      queryKey: ['finished run', run],
      queryFn: async () => (await client.run(run)).result as Backtest,
      staleTime: Infinity,
    })),
  }).map(({ data }) => data);
  const newest = backtests.at(-1);
  if (!newest) return <p className="loading">Loading…</p>;

  const hasWealth = readExhibit(newest, 'equity').length > 0;
  const gauge = chooseGauge(newest.decisions[newest.decisions.length - 1], newest.topic);
  const traces = backtests.flatMap((backtest, at): Trace[] => {
    if (!backtest) return [];
    const points: Trace['points'] = hasWealth
      ? toPoints(readExhibit(backtest, 'equity'), 'date', 'strategy')
      : backtest.decisions.map((decision) => [decision.asOf, gauge.read(decision) ?? null]);
    return [{ name: alike[at].label, points, style: backtest === newest ? 'line' : 'thin' }];
  });
  return (
    <Panel
      title="Overlaid"
      units={hasWealth ? 'wealth from 1, after costs' : `${gauge.name}, by decision date`}
      span={3}
      note={alike.length < trials.length && `The newest ${alike.length} with a ${type} signal.`}
    >
      <Plot traces={traces} />
    </Panel>
  );
}

export function Leads({ trials }: Props): ReactNode {
  const traces = trials.flatMap(({ label, paired }): Trace[] =>
    paired ? [{ name: label, points: paired.lead.map(({ date, value }) => [date, value]) }] : [],
  );
  if (traces.length === 0) return null;
  return (
    <Panel
      title="Running lead"
      units="over the backtest before, in the edge metric"
      span={3}
      note="A line that rises is doing better."
    >
      <Plot traces={traces} />
    </Panel>
  );
}

export function Differences({ trials }: Props): ReactNode {
  return trials.map(({ run, label, against, difference }) => {
    if (!difference) return null;
    const other = trials.find((each) => each.run === against)?.label ?? '';
    return (
      <Panel key={run} title={`From ${other} to ${label}`} span={3}>
        <pre className="difference">
          {difference.split('\n').map((line, at) => (
            <span key={at} className={{ '+': 'good', '-': 'bad' }[line[0]]}>{`${line}\n`}</span>
          ))}
        </pre>
      </Panel>
    );
  });
}
