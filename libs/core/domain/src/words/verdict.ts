import type { Decision, EdgeReason, EdgeTest, Signal } from '../signal';
import { describeDecision } from './decision';
import { formatNumber } from './figures';
import { describeMetric } from './metrics';

const REASONS: Record<EdgeReason, string> = {
  'too short': 'the record is too short to tell',
  'no better': 'it is no better than its best baseline',
  worse: 'it is significantly worse than its best baseline',
  'loses after costs': 'it loses after costs',
  'on revised data only': 'it leads on revised data only',
};

/** Why an edge is unproven, as a clause. */
export function describeReason(reason: EdgeReason): string {
  return REASONS[reason];
}

/** Whether the profit of a strategy that trades is itself significant, as a clause. */
export function describeProfit({ profitable, significant, t }: NonNullable<EdgeTest['profit']>): string {
  const outcome = `${profitable ? 'profit' : 'loss'} after costs`;
  return `its ${outcome} is ${significant ? '' : 'not '}significant (t ${t.toFixed(1)})`;
}

function compareWithBaseline({ metric, value, baseline, baselineValue }: EdgeTest, type: Decision['type']): string {
  const { name, unit } = describeMetric(metric, type);
  const ours = [name, formatNumber(value, 3), ...(type === 'position' && unit ? [unit] : [])].join(' ');
  return `${ours} against ${formatNumber(baselineValue, 3)} for "${baseline}"`;
}

type SignalFacts = Pick<
  Signal,
  'validUntil' | 'edge' | 'edgeReason' | 'record' | 'simulated' | 'topic' | 'untradableReason'
>;

function describeSupport({ edge, edgeReason, record }: SignalFacts, type: Decision['type']): string {
  if (!record) return 'it has no scored record yet';
  const reason = edgeReason ? `, as ${describeReason(edgeReason)}` : '';
  const verdict = edge === 'proven' ? 'a proven edge over its best baseline' : `no proven edge${reason}`;
  const profit = record.profit ? `, and ${describeProfit(record.profit)}` : '';
  return `it has ${verdict} (${compareWithBaseline(record, type)})${profit}`;
}

/** A signal's summary: what to do or believe, until when, and how far the record supports it. */
export function summariseSignal(decision: Decision, facts: SignalFacts): string {
  const { advice } = describeDecision(decision, facts.topic);
  const mark = facts.simulated ? 'SIMULATED DATA: ' : '';
  const warning = facts.untradableReason ? `NOT TRADABLE (${facts.untradableReason}): ` : '';
  return `${mark}${warning}${advice} until ${facts.validUntil}; ${describeSupport(facts, decision.type)}.`;
}
