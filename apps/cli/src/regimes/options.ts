import type { FitOptions } from '@leadline/hmm';

export interface RegimesOptions extends Omit<FitOptions, 'states' | 'factor'> {
  states?: number;
  compare?: number[];
  columns?: string[];
  factor?: boolean;
  drift?: number | true;
  forecast: number;
  last: number;
}
