import { bestFirst, describeDecision, type Decision, type Topic } from '@leadline/domain';

const SIDES = { long: 1, flat: 0, short: -1 };

/** One figure of each decision, and the range that the chart must cover whatever the figures are. */
interface Gauge {
  name: string;
  read: (decision: Decision) => number | undefined;
  range?: number[];
}

export function chooseGauge(latest: Decision, topic?: Topic): Gauge {
  switch (latest.type) {
    case 'regime':
    case 'forecast':
    case 'allocation':
      return { name: 'probability', read: (each) => describeDecision(each, topic).probability, range: [0, 1] };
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
