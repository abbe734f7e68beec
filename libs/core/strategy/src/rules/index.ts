import { allocationRule } from './allocation';
import type { Evidence } from './evidence';
import { forecastRule } from './forecast';
import { positionRule } from './position';
import { rankingRule } from './ranking';
import { regimeRule } from './regime';
import type { Rule } from './rule';
import { loadOptimiser, type Choices } from './tobin';

export async function ruleFor(evidence: Evidence, portfolios?: Choices): Promise<Rule> {
  const { signal, network } = evidence.setup.strategy;
  const target = network?.target;
  if (signal.type === 'regime') return regimeRule(signal, evidence);
  if (signal.type === 'forecast') return forecastRule(evidence);
  if (signal.type === 'allocation') return allocationRule(signal, evidence, await loadOptimiser(), portfolios);
  if (signal.type === 'position' && target?.type === 'settlement') return positionRule(signal, target, evidence);
  if (signal.type === 'ranking' && target?.type === 'rank') return rankingRule(signal, target.horizon, evidence);
  throw new Error(`a ${signal.type} signal does not go with this target`);
}
