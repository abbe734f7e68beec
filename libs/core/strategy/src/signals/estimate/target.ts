import type { Target } from '../../targets/registry';

export type EstimateTarget = Extract<Target, { of: string }>;

/** The scale on which errors are measured, and the way back from it. */
export interface ErrorScale {
  /** NaN for a value that the scale has no place for. */
  forward: (level: number) => number;
  back: (scaled: number) => number;
}

const LOGS: ErrorScale = { forward: (level) => (level > 0 ? Math.log(level) : NaN), back: Math.exp };
const LEVELS: ErrorScale = { forward: (level) => level, back: (scaled) => scaled };

export function isInLogs(target: EstimateTarget): boolean {
  return target.type === 'value' && target.learn === 'logChange';
}

export function errorScale(target: EstimateTarget): ErrorScale {
  return isInLogs(target) ? LOGS : LEVELS;
}

/** What the target would be if the feature stayed at its last value. */
export function unchangedOutcome(target: EstimateTarget, last: number): number {
  return target.type === 'value' && target.take === 'sum' ? last * (target.over ?? 1) : last;
}
