import { bestFirst, describeDecision, type Decision, type Signal } from '@leadline/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../session';

const [WIDTH, HEIGHT] = [100, 22];
const SIDES = { long: 1, flat: 0, short: -1 };

/** One figure of each decision, and the range that the chart must cover whatever the figures are. */
interface Gauge {
  name: string;
  read: (decision: Decision) => number | undefined;
  range?: number[];
}

function chooseGauge(latest: Signal): Gauge {
  switch (latest.type) {
    case 'regime':
    case 'forecast':
    case 'allocation':
      return { name: 'probability', read: (each) => describeDecision(each, latest.topic).probability, range: [0, 1] };
    case 'estimate':
      return { name: 'estimate', read: (each) => (each.type === 'estimate' ? each.value : undefined) };
    case 'position':
      return {
        name: 'side',
        read: (each) => (each.type === 'position' ? SIDES[each.side] : undefined),
        range: [-1, 1],
      };
    case 'ranking': {
      const order = bestFirst(latest.ranks);
      const read = (each: Decision): number | undefined =>
        each.type === 'ranking' ? -each.ranks[order[0]] : undefined;
      return { name: `rank of ${order[0]}`, read, range: [-order.length, -1] };
    }
    case 'holdings': {
      const sum = (weights: Record<string, number>): number => Object.values(weights).reduce((a, b) => a + b, 0);
      return {
        name: 'net exposure',
        read: (each) => (each.type === 'holdings' ? sum(each.weights) : undefined),
        range: [0],
      };
    }
  }
}

/** The decisions that led up to a signal, as a small chart. */
export function Sparkline({ signal }: { signal: Signal }): ReactNode {
  const client = useClient();
  const { data } = useQuery({
    queryKey: ['recent', signal.strategy],
    queryFn: () => client.request('GET /v1/strategies/{name}/recent', { name: signal.strategy }),
  });
  const { name, read, range = [] } = chooseGauge(signal);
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
