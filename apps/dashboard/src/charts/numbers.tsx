import { useState, type ReactNode } from 'react';
import { NOTHING } from '../format';
import { numbers, Table } from '../ui/table';
import { formatOn, traceLabel, type PlotSpec, type Point } from './plot-option';

/** A chart's values as a table, for keyboards and screen readers. It is drawn only when opened. */
export function Numbers(spec: PlotSpec): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="numbers" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Values</summary>
      {isOpen && <Values {...spec} />}
    </details>
  );
}

function Values({ traces, x = { type: 'time' }, y = {}, until }: PlotSpec): ReactNode {
  const rows = [...new Set(traces.flatMap(({ points }) => points.map(([at]) => at)))].filter(
    (at) => until === undefined || at <= until,
  );
  if (x.type === 'time') rows.sort().reverse();
  const columns = traces.map((trace) => {
    const points = new Map(trace.points.map((point) => [point[0], point]));
    return numbers(traceLabel(trace), (at: Point[0]) => {
      const point = points.get(at);
      return point ? `${point[2] ?? ''} ${formatOn(y, point[1])}` : NOTHING;
    });
  });
  const head = x.name ?? (x.type === 'time' ? 'Date' : 'Name');
  return <Table rows={rows} columns={[{ head, cell: (at) => formatOn(x, at) }, ...columns]} />;
}
