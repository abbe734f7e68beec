import { isRefusal } from '@leadline/domain';

/** Why a model could not be fitted. It costs the dates that needed the model, and not the run. */
export interface Unfit {
  reason: string;
}

export function isUnfit(value: object | undefined): value is Unfit {
  return value !== undefined && 'reason' in value;
}

export function orUnfit<Fit>(fit: () => Fit): Fit | Unfit {
  try {
    return fit();
  } catch (error) {
    if (isRefusal(error)) return { reason: error.message };
    throw error;
  }
}

/** Whether more data will cure it. */
export function lacksHistory({ reason }: Unfit): boolean {
  return reason.startsWith('too little history');
}
