import { describeMetric, type Exhibit } from '@leadline/domain';
import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Trace } from '../charts/plot-option';
import { figure, NOTHING, percent, signed } from '../format';
import { Badge } from '../ui/badge';
import { Bar } from '../ui/bar';
import { Panel } from '../ui/panel';
import { numbers, Table, type Column } from '../ui/table';
import { columnNames, readExhibit, toPoints, type RecordProps, type Row } from './exhibits';

/** Any darker, and the figure on it would be hard to read. */
const DEEPEST_SHADE = 0.4;

/** The first model of a kind has the plain exhibit, and each later one adds its name, as in `transitions.mood`. */
function listSuffixes({ exhibits }: RecordProps['backtest'], exhibit: string): string[] {
  return Object.keys(exhibits).flatMap((name) => (name.split('.')[0] === exhibit ? name.slice(exhibit.length) : []));
}

type ModelProps = Pick<RecordProps, 'backtest'> & { suffix: string };

const titleFor = (title: string, suffix: string): string => `${title}${suffix.replace('.', ' of ')}`;

/** What each model learned at the last refit, and how it scores alone. */
export function ModelPanels({ backtest }: RecordProps): ReactNode {
  return (
    <>
      <ModelScores backtest={backtest} />
      <Coefficients backtest={backtest} />
      {listSuffixes(backtest, 'transitions').map((suffix) => (
        <Transitions key={suffix} backtest={backtest} suffix={suffix} />
      ))}
      {listSuffixes(backtest, 'lossCurves').map((suffix) => (
        <LossCurves key={suffix} backtest={backtest} suffix={suffix} />
      ))}
    </>
  );
}

function ModelScores({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'models');
  if (rows.length < 2) return null;
  const columns: Column<Row>[] = [
    { head: 'Model', cell: ({ model }) => figure(model) },
    { head: 'Type', cell: ({ type }) => figure(type) },
    { head: 'Target', cell: ({ target }) => figure(target) },
    {
      head: 'Metric',
      cell: ({ metric }) =>
        metric === null ? NOTHING : describeMetric(String(metric), backtest.decisions[0].type).name,
    },
    numbers('Score', ({ score }) => figure(score)),
    numbers('Outcomes', ({ outcomes }) => figure(outcomes)),
  ];
  return (
    <Panel title="Each model alone" units="walking forward, against its own target" span={3}>
      <Table rows={rows} columns={columns} />
    </Panel>
  );
}

function Coefficients({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'coefficients');
  if (rows.length === 0) return null;
  const largest = Math.max(...rows.map(({ coefficient }) => Math.abs(Number(coefficient))));
  return (
    <Panel title="Coefficients" units="for each scaled input, at the last refit" span={3}>
      <Table
        rows={rows}
        columns={[
          { head: 'Model', cell: ({ model }) => figure(model) },
          { head: 'Input', cell: ({ input }) => figure(input) },
          numbers<Row>('Coefficient', ({ coefficient }) => (
            <>
              {signed(Number(coefficient))} <Bar share={Number(coefficient) / largest} centred />
            </>
          )),
        ]}
      />
    </Panel>
  );
}

function Transitions({ backtest, suffix }: ModelProps): ReactNode {
  const [rows, states] = [readExhibit(backtest, `transitions${suffix}`), readExhibit(backtest, `states${suffix}`)];
  const findState = ({ from }: Row): Row | undefined => states.find(({ state }) => state === from);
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
    <Panel
      title={titleFor('Transition matrix', suffix)}
      units="chance in one period, at the last refit"
      span={rows.length > 3 ? 6 : 3}
    >
      <Table
        rows={rows}
        columns={[
          { head: 'From', cell: ({ from }) => figure(from) },
          ...columnNames(rows, 'from').map(shaded),
          numbers<Row>('Lasts, periods', (row) => figure(findState(row)?.expectedDuration)),
          numbers<Row>('Share of time', (row) => percent(findState(row)?.share)),
        ]}
      />
    </Panel>
  );
}

function LossCurves({ backtest, suffix }: ModelProps): ReactNode {
  const rows = readExhibit(backtest, `lossCurves${suffix}`);
  const members = [...new Set(rows.map(({ member }) => String(member)))];
  const traces = ['training', 'validation']
    .filter((name) => rows.some((row) => row[name] !== null))
    .flatMap((name) =>
      members.map((member): Trace => {
        const own = rows.filter((row) => row.member === member);
        return { name, member, points: toPoints(own, 'epoch', name), style: 'thin' };
      }),
    );
  return (
    <Panel title={titleFor('Loss curves', suffix)} units="each member, at the last refit" span={3}>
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
