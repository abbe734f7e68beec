import { describeMetric, SHARE, type Decision } from '@leadline/domain';
import { figure, percent, type Cell } from '../format';

/** A column's heading, with the unit, and an arrow where lower is better. */
export function metricHead(metric: string, type: Decision['type']): string {
  const { name, unit = SHARE, lowerIsBetter } = describeMetric(metric, type);
  return `${name[0].toUpperCase()}${name.slice(1)}${unit === SHARE ? '' : ` (${unit})`}${lowerIsBetter ? ' ↓' : ''}`;
}

export function metricValue(metric: string, type: Decision['type'], value: Cell): string {
  return describeMetric(metric, type).unit === SHARE ? percent(value) : figure(value);
}
