import { isRefusal, Refusal, Waiting } from '@leadline/domain';

/** Why there is no fit, prediction or decision. It costs the dates that needed one, and not the run. */
export interface Unfit {
  /** `waiting` where more data will cure it. */
  unfit: 'waiting' | 'refused';
  reason: string;
}

export function unfit(reason: string, kind: Unfit['unfit'] = 'refused'): Unfit {
  return { unfit: kind, reason };
}

export function isUnfit(value: object | undefined): value is Unfit {
  return value !== undefined && 'unfit' in value;
}

/** Turns a `Refusal` or a `Waiting` into a result. */
export function orUnfit<Fit>(fit: () => Fit): Fit | Unfit {
  try {
    return fit();
  } catch (error) {
    if (isRefusal(error)) return unfit(error.message, error instanceof Waiting ? 'waiting' : 'refused');
    throw error;
  }
}

/** The error that ends a run which cannot do without the result. */
export function toRefusal({ unfit: kind, reason }: Unfit, context: string): Refusal {
  return new (kind === 'waiting' ? Waiting : Refusal)(`${context}: ${reason}`);
}
