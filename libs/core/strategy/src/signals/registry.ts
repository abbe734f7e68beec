import { allocationRule } from './allocation/rule';
import type { PointInTimeData } from '../point-in-time-data';
import { forecastRule } from './forecast/rule';
import { positionRule } from './position/rule';
import { rankingRule } from './ranking/rule';
import { regimeRule } from './regime/rule';
import type { Rule } from './rule';
import { loadOptimiser, type Choices } from './allocation/tobin';

export async function ruleFor(data: PointInTimeData, portfolios?: Choices): Promise<Rule> {
  const { signal, network } = data.setup.strategy;
  const target = network?.target;
  if (signal.type === 'regime') return regimeRule(signal, data);
  if (signal.type === 'forecast') return forecastRule(data);
  if (signal.type === 'allocation') return allocationRule(signal, data, await loadOptimiser(), portfolios);
  if (signal.type === 'position' && target?.type === 'settlement') return positionRule(signal, target, data);
  if (signal.type === 'ranking' && target?.type === 'rank') return rankingRule(signal, target.horizon, data);
  throw new Error(`a ${signal.type} signal does not go with this target`);
}
