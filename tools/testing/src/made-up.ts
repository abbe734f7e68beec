/** A wave with noise, the same on any machine. */
export function madeUpValues(seed: number, count: number): string[] {
  let state = seed * 7919 + 1;
  return Array.from({ length: count }, (_, at) => {
    state = (state * 48_271) % 2_147_483_647;
    return ((Math.floor((at + seed) / 9) % 2 === 0 ? 1 : -1) + (2 * state) / 2_147_483_647).toFixed(3);
  });
}

/** The last day of a month, counted from January 2000. */
export const monthEnd = (month: number): string => new Date(Date.UTC(2000, month + 1, 0)).toISOString().slice(0, 10);

/** Monthly series from January 2000. */
export function madeUpCsv(names: string[], months: number): string {
  const columns = names.map((_, seed) => madeUpValues(seed, months));
  const rows = Array.from({ length: months }, (_, at) => [
    monthEnd(at).slice(0, 7),
    ...columns.map((each) => each[at]),
  ]);
  return [['date', ...names], ...rows].map((row) => `${row.join(',')}\n`).join('');
}

/** A workspace whose strategy `odds` passes through every stage, and first decides at `monthEnd(120)`. */
export function madeUpWorkspace(months: number, network = 'hidden: [4], epochs: 30, seeds: 2'): Record<string, string> {
  return {
    'feeds/made-up.yaml': 'source: file\npath: data/made-up.csv\nsimulated: true\n',
    'data/made-up.csv': madeUpCsv(['WAVE', 'TIDE'], months),
    'strategies/odds.yaml': `decide: { every: month, from: 2010-01-01 }
features: { wave: WAVE, tide: TIDE, low: wave < 1 }
regime: { inputs: [wave], states: [down, up] }
network: { target: { type: next, of: low }, inputs: [regime, tide], ${network} }
signal: { type: forecast }
`,
  };
}
