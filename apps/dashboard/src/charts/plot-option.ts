import type { EChartsCoreOption } from 'echarts/core';
import { exact, figure, percent } from '../format';
import type { Palette } from './palette';
import type { Shading } from './shading';
import { TOOLTIP, buildTooltip } from './tooltip';

export type Point = [x: string | number, y: number | null, label?: string];

export interface Trace {
  /** Traces of one name share a colour and an entry in the legend. */
  name: string;
  /** Tells apart the traces of one name. */
  member?: string;
  points: Point[];
  style?: 'line' | 'thin' | 'dashed' | 'stack' | 'bar' | 'dots';
  /** Grey, for what is only there to compare with. */
  neutral?: boolean;
}

export interface Axis {
  type?: 'time' | 'category' | 'value';
  name?: string;
  format?: 'percent' | 'exact';
  /** Slants the labels, so that none is left out. */
  labelsAll?: boolean;
  min?: number;
  max?: number;
}

export interface PlotSpec {
  traces: Trace[];
  /** By default, time. */
  x?: Axis;
  y?: Axis;
  shading?: Shading;
  /** A filled band between two traces, which must share their x values. */
  fan?: [low: Trace, high: Trace];
  /** The date at which the shorter ranges and the table of values end, where that is not the last. */
  until?: string;
}

export type ColouredTrace = Trace & { colour: string };

export function traceLabel({ name, member }: Trace): string {
  return member === undefined ? name : `${name}, ${member}`;
}

export function formatOn({ format }: Axis, value: Point[0 | 1]): string {
  if (typeof value !== 'number' || !format) return figure(value);
  return format === 'percent' ? percent(value) : exact(value);
}

export function axisOption({ type = 'value', name, format, labelsAll, min, max }: Axis, palette: Palette): object {
  const formatter = (value: number): string => (format === 'percent' ? `${exact(value * 100)}%` : exact(value));
  return {
    type,
    name,
    min,
    max,
    nameLocation: 'middle',
    nameGap: 24,
    nameTextStyle: { color: palette.text, fontSize: 11 },
    axisLine: { show: type !== 'value', lineStyle: { color: palette.neutral } },
    axisTick: { show: false },
    axisLabel: {
      color: palette.text,
      fontSize: 11,
      hideOverlap: true,
      ...(type === 'value' && { formatter }),
      ...(labelsAll && { interval: 0, rotate: 30, hideOverlap: false }),
    },
    splitLine: { show: type === 'value', lineStyle: { color: palette.grid } },
  };
}

function traceSeries({ points, style = 'line', colour }: ColouredTrace, palette: Palette): object {
  const common = { data: points, color: colour, emphasis: { disabled: true } };
  if (style === 'bar') return { ...common, type: 'bar', barGap: '10%', barMaxWidth: 22, barMinWidth: 1, large: true };
  if (style === 'dots') {
    const formatter = ({ data }: { data: Point }): string => data[2] ?? '';
    const label = { show: true, position: 'top', color: palette.text, fontSize: 10, formatter };
    const symbolSize = points.length > 30 ? 4 : 9;
    return { ...common, type: 'scatter', symbolSize, label, labelLayout: { hideOverlap: true } };
  }
  const width = { line: 1.8, thin: 1, dashed: 1.2, stack: 0 }[style];
  return {
    ...common,
    type: 'line',
    z: width > 1.5 ? 4 : 3,
    showSymbol: points.length === 1,
    lineStyle: { width, type: style === 'dashed' ? 'dashed' : 'solid' },
    step: style === 'stack' && 'end',
    ...(style === 'stack' && { stack: 'all', areaStyle: { opacity: 0.85 } }),
  };
}

function shadingSeries({ spans }: Shading, palette: Palette): object {
  const data = spans.map((span) => span.map((xAxis) => ({ xAxis })));
  return { type: 'line', data: [], markArea: { silent: true, itemStyle: { color: palette.band }, data } };
}

/** One outline, out along the high edge and back along the low one, whose area is the band between them. */
function fanSeries([low, high]: [Trace, Trace], palette: Palette): object {
  const data = [...high.points, ...low.points.toReversed()].filter(([, y]) => y !== null);
  const style = { symbol: 'none', lineStyle: { width: 0 }, areaStyle: { color: palette.lines[0], opacity: 0.2 } };
  return { type: 'line', data, silent: true, tooltip: { show: false }, ...style };
}

export function plotOption(
  { x = { type: 'time' }, y = {}, shading, fan }: PlotSpec,
  shown: ColouredTrace[],
  palette: Palette,
): EChartsCoreOption {
  interface Hit {
    seriesIndex: number;
    data: Point;
  }
  const formatter = (found: Hit | Hit[]): HTMLElement => {
    const hits = [found].flat();
    const rows = hits.map(({ seriesIndex, data }) => ({
      name: data[2] ?? traceLabel(shown[seriesIndex]),
      value: formatOn(y, data[1]),
      colour: shown[seriesIndex].colour,
    }));
    return buildTooltip(`${x.name ?? ''} ${formatOn(x, hits[0].data[0])}`, rows);
  };
  const isScatter = x.type !== 'time' && shown.some(({ style }) => style === 'dots');
  const needsZero = shown.some(({ style }) => style === 'bar' || style === 'stack');
  return {
    grid: { left: 4, right: 24, top: 16, bottom: 4, outerBoundsMode: 'same', outerBoundsContain: 'all' },
    tooltip: { ...TOOLTIP, trigger: isScatter ? 'item' : 'axis', formatter },
    xAxis: axisOption(x, palette),
    yAxis: { ...axisOption(y, palette), scale: !needsZero },
    series: [
      ...shown.map((trace) => traceSeries(trace, palette)),
      ...(shading ? [shadingSeries(shading, palette)] : []),
      ...(fan ? [fanSeries(fan, palette)] : []),
    ],
  };
}
