import type { Signal } from '@leadline/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../session';
import { chooseGauge } from './gauge';

const [WIDTH, HEIGHT] = [100, 22];

/** The decisions that led up to a signal, as a small chart. */
export function Sparkline({ signal }: { signal: Signal }): ReactNode {
  const client = useClient();
  const { data } = useQuery({
    queryKey: ['recent', signal.strategy],
    queryFn: () => client.request('GET /v1/strategies/{name}/recent', { name: signal.strategy }),
  });
  const { name, read, range = [] } = chooseGauge(signal, signal.topic);
  const decisions = data?.decisions.filter((each) => each.asOf <= signal.asOf && Number.isFinite(read(each))) ?? [];
  if (decisions.length < 2) return <dd className="quiet">{data && 'no history yet'}</dd>;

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
