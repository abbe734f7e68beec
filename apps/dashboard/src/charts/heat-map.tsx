import type { ReactNode } from 'react';
import { figure } from '../format';
import { Canvas } from './canvas';
import { Numbers } from './numbers';
import { usePalette } from './palette';
import { axisOption, type Trace } from './plot-option';
import { TOOLTIP, buildTooltip } from './tooltip';

const ROW_HEIGHT = 24;
const MOST_HEIGHT = 720;

/** One row for each trace, coloured by rank. The traces must share their dates. */
export function RankHeatMap({ traces }: { traces: Trace[] }): ReactNode {
  const palette = usePalette();
  const dates = traces[0].points.map(([date]) => date);
  const cells = traces.flatMap(({ points }, row) =>
    points.flatMap(([, rank], column) => (rank === null ? [] : [[column, row, rank]])),
  );
  const formatter = ({ data: [column, row, rank] }: { data: number[] }): HTMLElement =>
    buildTooltip(String(dates[column]), [{ name: traces[row].name, value: figure(rank) }]);
  const axis = axisOption({ type: 'category' }, palette);
  const option = {
    grid: { left: 4, right: 14, top: 4, bottom: 4, outerBoundsMode: 'same' },
    tooltip: { ...TOOLTIP, formatter },
    xAxis: { ...axis, data: dates },
    yAxis: { ...axis, data: traces.map(({ name }) => name), inverse: true },
    visualMap: { type: 'continuous', show: false, min: 1, max: traces.length, inRange: { color: palette.heat } },
    series: [{ type: 'heatmap', data: cells, progressive: 0 }],
  };
  return (
    <div className="plot">
      <div className="legend">
        <span>
          best <i className="scale" style={{ background: `linear-gradient(to right, ${palette.heat.join()})` }} /> worst
        </span>
      </div>
      <Canvas option={option} height={Math.min(MOST_HEIGHT, 40 + ROW_HEIGHT * traces.length)} />
      <Numbers traces={traces} />
    </div>
  );
}
