import type { Backtest, Gap, Scorecard, Scores } from '@leadline/domain';
import type { ReactNode } from 'react';
import { count, figure, percent, signed } from '../format';
import { metricHead, metricName, metricValue } from '../signal/metrics';
import { Badge } from '../ui/badge';
import { Panel } from '../ui/panel';
import { numbers, Table } from '../ui/table';

type Contender = [name: string, scores: Scores];

function Card({ card: { scores, baselines, edge, edgeTest } }: { card: Scorecard }): ReactNode {
  if (!edgeTest) return <p className="empty">No outcome is known to score yet.</p>;
  const { metric, baseline, advantage, interval, pValue, outcomes, independentOutcomes, variants } = edgeTest;
  const range = interval ? `95% interval ${interval.map(signed).join(' to ')}` : 'too few outcomes for an interval';
  const ours: Contender = ['This strategy', scores];
  return (
    <>
      <p>
        <Badge label={edge} /> Its advantage in {metricName(metric)} over “{baseline}” is <b>{signed(advantage)}</b> (
        {range}, p {figure(pValue)}). {count(outcomes, 'outcome')}, about {figure(Math.round(independentOutcomes))} of
        them independent; allows for {count(variants, 'variant')} tried.
      </p>
      <Table
        rows={[ours, ...Object.entries(baselines)]}
        isMarked={(row) => row === ours}
        columns={[
          { head: 'Rule', cell: ([name]) => name },
          ...Object.keys(scores).map((name) =>
            numbers<Contender>(metricHead(name), ([, values]) => metricValue(name, values[name])),
          ),
        ]}
      />
    </>
  );
}

export function ScorePanels({ backtest }: { backtest: Backtest }): ReactNode {
  const { decisions, refits, seedSpread, trueVintageShare, live } = backtest;
  const seeds = seedSpread.length > 0 ? `Each seed alone: ${seedSpread.map(figure).join(', ')}. ` : '';
  return (
    <>
      <Panel
        title="Scores beside baselines"
        units={`${count(decisions.length, 'decision')} from ${decisions[0].asOf} to ${decisions[decisions.length - 1].asOf}, ${count(refits, 'refit')}`}
        note={`↓ Lower is better. These use every stored outcome; a signal's edge uses those released by its date. ${seeds}Inputs with true vintages: ${percent(trueVintageShare, 0)}.`}
      >
        <Card card={backtest} />
      </Panel>
      {live?.edgeTest && (
        <Panel title="Live record" units={`${count(live.signals, 'signal')} published on time`}>
          <Card card={live} />
        </Panel>
      )}
    </>
  );
}

export function Caveats({ backtest: { gaps, warnings } }: { backtest: Backtest }): ReactNode {
  if (gaps.length + warnings.length === 0) return null;
  return (
    <Panel title="Gaps and warnings">
      {warnings.map((warning) => (
        <p key={warning} className="reason">
          {warning}
        </p>
      ))}
      {gaps.length > 0 && (
        <Table
          rows={gaps}
          columns={[
            { head: 'No decision from', cell: ({ from }) => from },
            { head: 'To', cell: ({ to }) => to },
            numbers<Gap>('Dates', ({ dates }) => figure(dates)),
            { head: 'Reason', cell: ({ reason }) => reason, kind: 'prose' },
          ]}
        />
      )}
    </Panel>
  );
}
