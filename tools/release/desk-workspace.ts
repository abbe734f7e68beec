import { madeUpCsv, madeUpValues } from '@leadline/testing';

const DAY = 86_400_000;
const FIRST_DAY = Date.UTC(2008, 0, 1);

/** Random walks on weekdays, from 2008 to the date. */
function pricesCsv(names: string[], firstSeed: number, lastDate: string): string {
  const count = (Date.parse(lastDate) - FIRST_DAY) / DAY + 1;
  const days = Array.from({ length: count }, (_, at) => new Date(FIRST_DAY + at * DAY));
  const weekdays = days.filter((day) => day.getUTCDay() % 6 !== 0);
  const columns = names.map((_, at) => {
    let price = 100;
    return madeUpValues(firstSeed + at, weekdays.length).map((step) => (price *= 1 + (+step - 0.95) / 200).toFixed(2));
  });
  const rows = weekdays.map((day, at) => [day.toISOString().slice(0, 10), ...columns.map((column) => column[at])]);
  return [['date', ...names], ...rows].map((row) => `${row.join(',')}\n`).join('');
}

/** The data files as they stand on a day in March 2010. */
export function deskData(lastDate: string): Record<string, string> {
  return {
    'data/macro.csv': madeUpCsv(['WAVE', 'TIDE'], 122),
    'data/funds.csv': pricesCsv(['ASH', 'ELM', 'OAK'], 2, lastDate),
    'data/freight.csv': pricesCsv(['SPOT', 'FFA'], 5, lastDate),
  };
}

const TRAINING = 'hidden: [3], epochs: 10, seeds: 1';

/** One small strategy for each type of signal. */
export const DESK_DEFINITIONS: Record<string, string> = {
  'feeds/macro.yaml': 'source: file\npath: data/macro.csv\nseries: { WAVE: { lag: 1d }, TIDE: { lag: 1d } }\n',
  'feeds/funds.yaml': 'source: file\npath: data/funds.csv\n',
  'feeds/freight.yaml': 'source: file\npath: data/freight.csv\n',
  'feeds/extra.yaml': 'source: file\npath: data/extra/*.csv\nchecks: { range: { max: 10 } }\n',
  'strategies/phase.yaml': `decide: { every: month, from: 2009-07-01 }
features: { wave: WAVE }
regime: { inputs: [wave], states: [down, up] }
signal: { type: regime, state: down }
`,
  'strategies/odds.yaml': `decide: { every: month, from: 2009-07-01 }
refit: { every: year }
features: { wave: WAVE, tide: TIDE, low: wave < 1 }
regime: { inputs: [wave], states: [down, up] }
network: { target: { type: next, of: low }, inputs: [regime, tide], ${TRAINING} }
signal: { type: forecast }
`,
  'strategies/mix.yaml': `decide: { every: month, from: 2010-01-01 }
assets: { feed: funds }
features: { tide: TIDE, low: WAVE < 1 }
network: { target: { type: next, of: low }, inputs: [tide], ${TRAINING} }
signal: { type: allocation, window: 120 }
`,
  'strategies/quarter.yaml': `decide: { every: day, from: 2010-02-15 }
refit: { every: quarter }
features: { basis: FFA - SPOT }
network: { target: { type: settlement, price: FFA, spot: SPOT }, inputs: [basis], ${TRAINING} }
signal: { type: position }
`,
  'strategies/order.yaml': `decide: { every: day, from: 2010-02-15 }
refit: { every: year }
assets: { feed: funds }
features: { percent: 100 * returns(asset) }
network: { target: { type: rank, horizon: 5 }, inputs: [percent], type: lstm, steps: 5, shared: true, ${TRAINING} }
signal: { type: ranking }
`,
};
