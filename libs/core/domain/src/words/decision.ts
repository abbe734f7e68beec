import type { Decision, DecisionOf, Topic } from '../signal';
import { describePeriod, formatAmount, formatChance, formatNumber, formatPercent } from './figures';
import { describeHoldings } from './orders';

/** A decision in words, at three lengths. */
export interface DecisionWords {
  /** The call in a word or two, such as "recession". */
  headline: string;
  /** The figures behind the call, each with its unit. */
  detail: string;
  /** What to do or believe, with those figures. A signal's summary starts with it. */
  advice: string;
  /** The probability that the call rests on, where there is one. */
  probability?: number;
}

const NAMES_SHOWN = 3;

/** The assets in the order of their ranks. */
export function bestFirst(ranks: Record<string, number>): string[] {
  return Object.keys(ranks).sort((a, b) => ranks[a] - ranks[b]);
}

function listSome(items: string[]): string {
  const more = items.length - NAMES_SHOWN;
  return [...items.slice(0, NAMES_SHOWN), ...(more > 0 ? [`${more} more`] : [])].join(', ');
}

function describeChance(probability: number, event: string, { period }: Decision, topic?: Topic): string {
  return `${formatChance(probability)} chance of ${event} ${describePeriod(period, topic?.frequency)}`;
}

function describeRegime(decision: DecisionOf<'regime'>, topic?: Topic): DecisionWords {
  const { state, probabilities } = decision;
  const watched = topic && Object.hasOwn(probabilities, topic.subject) ? topic.subject : state;
  const probability = probabilities[watched];
  const detail = describeChance(probability, watched, decision, topic);
  return { headline: state, detail, advice: `Treat the regime as ${state} (${detail})`, probability };
}

function describeForecast({ probability, period }: DecisionOf<'forecast'>, topic?: Topic): DecisionWords {
  const chance = formatChance(probability);
  const detail = `${topic?.subject ?? 'the event'} ${describePeriod(period, topic?.frequency)}`;
  return { headline: `${chance} likely`, detail, advice: `Put ${chance} on ${detail}`, probability };
}

function describeEstimate({ value, quantiles, period }: DecisionOf<'estimate'>, topic?: Topic): DecisionWords {
  // An index of 100.2 that may move by 0.05 needs more digits than a rate that may double.
  const width = quantiles['0.9'] - quantiles['0.1'];
  const digits = Math.min(8, Math.max(3, 2 + Math.ceil(Math.log10(Math.abs(value) / width)) || 3));
  const [figure, low, high] = [value, quantiles['0.1'], quantiles['0.9']].map((each) => formatNumber(each, digits));
  const headline = topic?.unit ? `${figure} ${topic.unit}` : figure;
  const [subject, when] = [topic?.subject ?? 'the target', describePeriod(period, topic?.frequency)];
  const interval = `80% interval ${low} to ${high}`;
  return {
    headline,
    detail: `${subject} ${when}, ${interval}`,
    advice: `Expect ${subject} to be ${headline} ${when} (${interval})`,
  };
}

function describeAllocation(decision: DecisionOf<'allocation'>, topic?: Topic): DecisionWords {
  const { stance, probability, weights } = decision;
  const held = Object.entries(weights)
    .filter(([, weight]) => Math.abs(weight) >= 0.005)
    .sort(([, a], [, b]) => b - a)
    .map(([asset, weight]) => `${formatPercent(weight)} ${asset}`);
  const chance = describeChance(probability, topic?.subject ?? 'the defensive case', decision, topic);
  return {
    headline: stance,
    detail: `${chance}, ${formatPercent(weights.cash)} in cash`,
    advice: `Hold the ${stance} portfolio (${listSome(held)}; ${chance})`,
    probability,
  };
}

function describePosition({ side, contract, price, priceDate, expectedProfit }: DecisionOf<'position'>): DecisionWords {
  const headline = `${side} ${contract}`;
  const quote = `at ${formatNumber(price)} USD a day${priceDate === undefined ? '' : ` on ${priceDate}`}`;
  if (side === 'flat') return { headline, detail: quote, advice: `Stay out of ${contract} ${quote}` };
  const profit = `expected profit ${formatAmount(expectedProfit)} USD a lot`;
  return { headline, detail: `${quote}, ${profit}`, advice: `Go ${headline} ${quote} (${profit})` };
}

function describeRanking({ ranks }: DecisionOf<'ranking'>): DecisionWords {
  const order = bestFirst(ranks);
  const [best, worst] = [order[0], order[order.length - 1]].map((end) =>
    order.filter((asset) => ranks[asset] === ranks[end]),
  );
  if (best.length === order.length)
    return {
      headline: 'all equal',
      detail: `${order.length} assets have one score`,
      advice: `Treat all ${order.length} assets as equal`,
    };
  const place = (assets: string[], word: string): string =>
    `${listSome(assets)} ${assets.length > 1 ? 'joint ' : ''}${word}`;
  const [headline, detail] = [place(best, 'first'), `${place(worst, 'last')} of ${order.length}`];
  return { headline, detail, advice: `Rank ${headline} and ${detail}` };
}

/** The one wording of a decision, for the command line, the dashboard and webhooks. */
export function describeDecision(decision: Decision, topic?: Topic): DecisionWords {
  switch (decision.type) {
    case 'regime':
      return describeRegime(decision, topic);
    case 'forecast':
      return describeForecast(decision, topic);
    case 'estimate':
      return describeEstimate(decision, topic);
    case 'allocation':
      return describeAllocation(decision, topic);
    case 'position':
      return describePosition(decision);
    case 'ranking':
      return describeRanking(decision);
    case 'holdings':
      return describeHoldings(decision);
  }
}

/** A decision for one cell of a table. */
export function describeCall(decision: Decision, topic?: Topic): string {
  const { headline, detail } = describeDecision(decision, topic);
  return `${headline} (${detail})`;
}
