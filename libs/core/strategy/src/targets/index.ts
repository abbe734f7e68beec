import type { ResolvedStrategy } from '../compiled-strategy';
import type { Target } from '../models/network/schema';
import { nextTarget } from './next';
import { rankTarget } from './rank';
import { settlementTarget } from './settlement';
import type { TargetKind } from './target';

export function targetKind({ strategy, assets }: ResolvedStrategy, target: Target): TargetKind {
  if (target.type === 'next') return nextTarget(target.of, strategy.decide.every);
  return target.type === 'settlement'
    ? settlementTarget(target.price, target.spot)
    : rankTarget(assets, target.horizon, strategy.optional);
}
