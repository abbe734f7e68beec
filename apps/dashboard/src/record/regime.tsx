import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Trace } from '../charts/plot-option';
import { shadeEpisodes } from '../charts/shading';
import { figure, percent, type Cell } from '../format';
import { Badge } from '../ui/badge';
import { Panel } from '../ui/panel';
import { numbers, Table } from '../ui/table';
import { readExhibit, toPoints, type RecordProps, type Row } from './exhibits';

const month = (date: Cell): string => figure(date).slice(0, 7);

export function RegimeHistory({ backtest, definition, recessions, series }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'history');
  const state = definition?.signal.type === 'regime' ? definition.signal.state : 'the regime';
  const reference = definition?.evaluate.reference;
  const about = series?.find(({ name }) => name === reference)?.description;
  const periods = rows.map((row) => ({ period: String(row.period), value: row.reference }));
  const smoothed: Trace = { name: 'smoothed', points: toPoints(rows, 'period', 'smoothed'), style: 'thin' };
  // Only a regime model has a smoothed probability.
  const hasHindsight = rows.some((row) => row.smoothed !== null);
  return (
    <Panel
      title={`Probability of ${state}`}
      units="percent, by period"
      note={`Real time uses only what had been released by each decision.${hasHindsight ? ' Smoothed uses hindsight, so nobody could have traded it.' : ''}`}
    >
      <Plot
        height={280}
        traces={[
          { name: 'real time', points: toPoints(rows, 'period', 'asCalled') },
          ...(hasHindsight ? [smoothed] : []),
        ]}
        y={{ format: 'percent', min: 0, max: 1 }}
        shading={
          reference === undefined ? recessions : shadeEpisodes(about ? `${reference}: ${about}` : reference, periods)
        }
      />
    </Panel>
  );
}

export function Episodes({ backtest }: RecordProps): ReactNode {
  if (!('episodes' in backtest.exhibits)) return null;
  const episodes = readExhibit(backtest, 'episodes');
  const alarms = readExhibit(backtest, 'falseAlarms').map(
    ({ calledOn, endedOn }) => `${figure(calledOn)} to ${figure(endedOn ?? 'now')}`,
  );
  return (
    <Panel title="Episodes" units="delays in periods, release lags included" span={4}>
      {episodes.length === 0 ? (
        <p className="empty">The reference has no episode in these years.</p>
      ) : (
        <Table
          rows={episodes}
          columns={[
            { head: 'Peak', cell: ({ peak }) => month(peak) },
            { head: 'Trough', cell: ({ trough }) => month(trough) },
            { head: 'Result', cell: ({ status }) => <Badge label={String(status)} /> },
            { head: 'Peak called', cell: ({ peakCalledOn }) => figure(peakCalledOn) },
            numbers<Row>('Peak delay', ({ peakDelay }) => figure(peakDelay)),
            { head: 'Trough called', cell: ({ troughCalledOn }) => figure(troughCalledOn) },
            numbers<Row>('Trough delay', ({ troughDelay }) => figure(troughDelay)),
          ]}
        />
      )}
      <p>
        <b>False alarms:</b> {alarms.join('; ') || 'none'}.
      </p>
    </Panel>
  );
}

export function Watch({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'watch');
  if (rows.length === 0) return null;
  return (
    <Panel title={`${figure(rows[0].series)} around episodes`} units="mean change in each period" span={3}>
      <Table
        rows={rows}
        columns={[
          { head: 'Episodes as', cell: ({ episodes }) => figure(episodes) },
          { head: 'When', cell: ({ when }) => figure(when) },
          numbers<Row>('Mean change', ({ meanChange }) => percent(meanChange, 2)),
          numbers<Row>('Periods', ({ periods }) => figure(periods)),
        ]}
      />
    </Panel>
  );
}
