import {
  describeMetric,
  describeProfit,
  describeReason,
  type Backtest,
  type Decision,
  type Gap,
  type Scorecard,
  type Scores,
} from '@leadline/domain';
import type { ReactNode } from 'react';
import { count, figure, percent, signed } from '../format';
import { metricHead, metricValue } from '../signal/metrics';
import { Badge } from '../ui/badge';
import { Panel } from '../ui/panel';
import { numbers, Table } from '../ui/table';

type Contender = [name: string, scores: Scores];

function Card({ card, type }: { card: Scorecard; type: Decision['type'] }): ReactNode {
  const { scores, baselines, edge, edgeReason, edgeTest } = card;
  if (!edgeTest) return <p className="empty">No outcome is known to score yet.</p>;
  const { metric, baseline, advantage, interval, pValue, outcomes, independentOutcomes, variants, profit, from } =
    edgeTest;
  const range = interval ? `95% interval ${interval.map(signed).join(' to ')}` : 'too few outcomes for an interval';
  const ours: Contender = ['This strategy', scores];
  return (
    <>
      <p>
        <Badge label={edge} /> {edgeReason && `as ${describeReason(edgeReason)}. `}Its advantage in{' '}
        {describeMetric(metric, type).name} over “{baseline}” is <b>{signed(advantage)}</b> ({range}, p {figure(pValue)}
        ). {count(outcomes, 'outcome')}
        {from && ` of decisions on what was known at the time, from ${from}`}, about{' '}
        {figure(Math.round(independentOutcomes))} of them independent; allows for {count(variants, 'variant')} tried.
        {profit && ` Against cash, ${describeProfit(profit)}.`}
      </p>
      <Table
        rows={[ours, ...Object.entries(baselines)]}
        isMarked={(row) => row === ours}
        columns={[
          { head: 'Rule', cell: ([name]) => name },
          ...Object.keys(scores).map((name) =>
            numbers<Contender>(metricHead(name, type), ([, values]) => metricValue(name, type, values[name])),
          ),
        ]}
      />
    </>
  );
}

export function ScorePanels({ backtest }: { backtest: Backtest }): ReactNode {
  const { decisions, refits, seedSpread, trueVintageShare, live, revisedSeries = [] } = backtest;
  const [{ type }] = decisions;
  const revised =
    revisedSeries.length > 0
      ? ` Decisions that read ${revisedSeries.join(', ')} as later revised are scored, and prove nothing.`
      : '';
  const seeds = seedSpread.length > 0 ? `Each seed alone: ${seedSpread.map(figure).join(', ')}. ` : '';
  return (
    <>
      <Panel
        title="Scores beside baselines"
        units={`${count(decisions.length, 'decision')} from ${decisions[0].asOf} to ${decisions[decisions.length - 1].asOf}, ${count(refits, 'refit')}`}
        note={`↓ Lower is better. These use every stored outcome; a signal's edge uses those released by its date. ${seeds}Inputs with true vintages: ${percent(trueVintageShare, 0)}.${revised}`}
      >
        <Card card={backtest} type={type} />
      </Panel>
      {live && (
        <Panel title="Live record" units={`${count(live.signals, 'signal')} published on time`}>
          <Card card={live} type={type} />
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
