import type { Target } from '@leadline/domain';
import type { Setup } from '../program';
import { nextTarget } from './next';
import { rankTarget } from './rank';
import { settlementTarget } from './settlement';
import type { TargetKind } from './target';

export function targetKind({ strategy, assets }: Setup, target: Target): TargetKind {
  if (target.type === 'next') return nextTarget(target.of, strategy.decide.every);
  return target.type === 'settlement'
    ? settlementTarget(target.price, target.spot)
    : rankTarget(assets, target.horizon);
}
