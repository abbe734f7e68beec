import type { Target } from '../targets/registry';
import type { SignalRule } from './schema';

/** What a kind of signal asks of the rest of its strategy. */
export interface SignalNeeds {
  /** What `signal.from` must give on each date. */
  reads: 'probability' | 'number' | 'assets';
  /** That number's name in an explanation. */
  measure: string;
  /** The kinds of target that it can be scored against. */
  targets: Target['type'][];
  /** A target in the right form, where the signal cannot do without one. */
  exampleTarget?: string;
  defaultTarget?: Target;
  hasAssets: boolean;
  /** Whether a decision depends on the decisions before it. */
  remembers: boolean;
}

const ONE_FEATURE: Target['type'][] = ['value', 'next'];
const EACH_ASSET: Target['type'][] = ['rank', 'return'];

const SIGNAL_NEEDS = {
  regime: { reads: 'probability', measure: 'probability', targets: ONE_FEATURE, hasAssets: false, remembers: true },
  forecast: {
    reads: 'probability',
    measure: 'probability',
    targets: ONE_FEATURE,
    exampleTarget: '{ type: next, of: FEATURE }',
    hasAssets: false,
    remembers: false,
  },
  estimate: {
    reads: 'number',
    measure: 'estimate',
    targets: ONE_FEATURE,
    exampleTarget: '{ type: value, of: SERIES, ahead: 5 }',
    hasAssets: false,
    remembers: true,
  },
  allocation: { reads: 'probability', measure: 'probability', targets: ONE_FEATURE, hasAssets: true, remembers: false },
  position: {
    reads: 'number',
    measure: 'expected profit of a short',
    targets: ['settlement'],
    exampleTarget: '{ type: settlement, price: QUOTES, spot: INDEX, contract: quarter+1 }',
    hasAssets: false,
    remembers: false,
  },
  ranking: {
    reads: 'assets',
    measure: 'score',
    targets: EACH_ASSET,
    defaultTarget: { type: 'rank', horizon: 21 },
    hasAssets: true,
    remembers: false,
  },
  holdings: { reads: 'assets', measure: 'signal', targets: EACH_ASSET, hasAssets: true, remembers: true },
} satisfies Record<string, SignalNeeds>;

/** A type that the schema allows and that is missing from the table does not compile. */
export function signalNeeds({ type }: Pick<SignalRule, 'type'>): SignalNeeds {
  return SIGNAL_NEEDS[type];
}
