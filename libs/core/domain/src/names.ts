// The dashboard uses these, so they are kept apart from any schema, which would bring zod into its bundle.

/** A strategy has the first of these that applies. */
export const STRATEGY_STATES = [
  'broken',
  'paused',
  'waiting',
  'failed',
  'new',
  'retracted',
  'expired',
  'current',
] as const;

/** The series whose episodes are the grey bands on charts of real data, where a feed holds it. */
export const RECESSIONS_SERIES = 'USREC';
