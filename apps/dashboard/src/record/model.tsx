import type { Exhibit } from '@leadline/domain';
import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Trace } from '../charts/plot-option';
import { figure, percent } from '../format';
import { Badge } from '../ui/badge';
import { Bar } from '../ui/bar';
import { Panel } from '../ui/panel';
import { numbers, Table, type Column } from '../ui/table';
import { columnsOf, exhibitOf, pointsOf, type RecordProps, type Row } from './exhibits';

/** Any darker, and the figure on it would be hard to read. */
const DEEPEST_SHADE = 0.4;

export function Transitions({ backtest }: RecordProps): ReactNode {
  const [rows, states] = [exhibitOf(backtest, 'transitions'), exhibitOf(backtest, 'states')];
  if (rows.length === 0) return null;
  const stateOf = ({ from }: Row): Row | undefined => states.find(({ state }) => state === from);
  const shaded = (to: string): Column<Row> =>
    numbers(`To ${to}`, (row) => {
      const background = `color-mix(in srgb, var(--accent) ${percent(Number(row[to]) * DEEPEST_SHADE)}, transparent)`;
      return (
        <span className="shade" style={{ background }}>
          {percent(row[to])}
        </span>
      );
    });
  return (
    <Panel title="Transition matrix" units="chance in one period, at the last refit" span={rows.length > 3 ? 6 : 3}>
      <Table
        rows={rows}
        columns={[
          { head: 'From', cell: ({ from }) => figure(from) },
          ...columnsOf(rows, 'from').map(shaded),
          numbers<Row>('Lasts, periods', (row) => figure(stateOf(row)?.expectedDuration)),
          numbers<Row>('Share of time', (row) => percent(stateOf(row)?.share)),
        ]}
      />
    </Panel>
  );
}

export function LossCurves({ backtest }: RecordProps): ReactNode {
  const rows = exhibitOf(backtest, 'lossCurves');
  if (rows.length === 0) return null;
  const members = [...new Set(rows.map(({ member }) => String(member)))];
  const traces = ['training', 'validation']
    .filter((name) => rows.some((row) => row[name] !== null))
    .flatMap((name) =>
      members.map((member): Trace => {
        const own = rows.filter((row) => row.member === member);
        return { name, member, points: pointsOf(own, 'epoch', name), style: 'thin' };
      }),
    );
  return (
    <Panel title="Loss curves" units="each member, at the last refit" span={3}>
      <Plot traces={traces} x={{ name: 'Epoch', min: 1 }} />
    </Panel>
  );
}

export function searchTitle({ definition }: Pick<RecordProps, 'definition'>): string {
  return definition?.search.network.some((step) => 'topology' in step) ? 'Topology comparison' : 'Settings compared';
}

export function Trials({ rows, title }: { rows: Exhibit; title: string }): ReactNode {
  const largest = Math.max(...rows.map(({ loss }) => Math.abs(Number(loss))));
  const hasHitRate = rows.some(({ hitRate }) => typeof hitRate === 'number');
  const columns: Column<Row>[] = [
    { head: 'Step', cell: ({ model, step }) => `${figure(model ?? '')} ${Number(step) + 1}` },
    {
      head: 'Candidate',
      kind: 'prose',
      cell: ({ settings, chosen }) => (
        <>
          {figure(settings)} {chosen === true && <Badge label="chosen" />}
        </>
      ),
    },
    ...(hasHitRate ? [numbers<Row>('Hit rate', ({ hitRate }) => percent(hitRate))] : []),
    numbers('Loss ↓', ({ loss }) => (
      <>
        {figure(loss)} <Bar share={Math.abs(Number(loss)) / largest} />
      </>
    )),
  ];
  // The last steps compare networks, and the first can list dozens of sets of inputs.
  const lastStepFirst = rows.toSorted((a, b) => Number(b.step) - Number(a.step));
  return (
    <Panel title={title} units="on rows held out, last step first" span={3}>
      <Table rows={lastStepFirst} columns={columns} isMarked={({ chosen }) => chosen === true} />
    </Panel>
  );
}
