import type { Signal } from '@leadline/domain';
import type { ReactNode } from 'react';
import { useRecentDecisions } from '../queries';
import { chooseGauge } from './gauge';

const [WIDTH, HEIGHT] = [100, 22];

/** The decisions that led up to a signal, as a small chart. */
export function Sparkline({ signal }: { signal: Signal }): ReactNode {
  const recent = useRecentDecisions(signal.strategy);
  const { name, read, range = [] } = chooseGauge(signal, signal.topic);
  const decisions = recent?.filter((each) => each.asOf <= signal.asOf && Number.isFinite(read(each))) ?? [];
  if (decisions.length < 2) return <dd className="quiet">{recent && 'no history yet'}</dd>;

  const values = decisions.map((each) => read(each) ?? NaN);
  const [low, high] = [Math.min(...values, ...range), Math.max(...values, ...range)];
  const heightAt = (value: number): number => HEIGHT - 1 - ((HEIGHT - 2) * (value - low)) / (high - low || 1);
  const points = values.map((value, at) => `${(WIDTH * at) / (values.length - 1)},${heightAt(value)}`);
  const caption = `${name} since ${decisions[0].asOf.slice(0, 7)}`;
  return (
    <>
      <dd>
        <svg
          className="sparkline"
          viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`Chart: ${caption}`}
        >
          <polyline points={points.join(' ')} />
        </svg>
      </dd>
      <dd>{caption}</dd>
    </>
  );
}
