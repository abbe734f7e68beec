import { parseDay } from '@leadline/domain';
import { filterRows } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { strategySchema } from '../schema';
import { byNameOf, simulatedHistories } from '../walk.fixture';
import { checkContracts, checkInstruments } from './check';

const CURVE = byNameOf(simulatedHistories(1));
const LAST_DAY = parseDay('2022-10-31');

function define(contract, quotes, rest = {}) {
  const names = quotes.map((name) => name?.replace(/^\d/, 'CS_FFA_$&') ?? null);
  const definition = strategySchema.parse({
    decide: { every: 'week', from: '2009-01-01' },
    features: {},
    instruments: { cape: { type: 'ffa', spot: 'CS_SPOT', contract, quotes: names, ...rest.instrument } },
    signal: { type: 'holdings' },
    ...rest.strategy,
  });
  return { name: 'test', ...definition };
}
const check =
  (strategy, histories = CURVE) =>
  () =>
    checkContracts({ strategy, assets: [] }, histories, LAST_DAY);

describe('quotes', () => {
  it.each([
    ['month+0', ['0M']],
    ['month+2', ['0M', '1M', '2M']],
    ['quarter+0', ['0Q']],
    ['quarter+1', ['0Q', '1Q']],
    ['year+1', [null, '1Y']],
    ['year+3', [null, '1Y', '2Y', '3Y']],
  ])('pass as %s when they are %j', (contract, quotes) => {
    expect(check(define(contract, quotes))).not.toThrow();
  });

  it.each([
    ['quarter+1', [null, '1Y'], 'jumps at the end of each year'],
    ['quarter+1', [null, '1M'], 'jumps at the end of each month'],
    ['month+1', [null, '1Q'], 'jumps at the end of each quarter'],
    ['month+1', [null, '0M'], 'which is month+0'],
    ['quarter+1', ['1Q', '2Q'], 'CS_FFA_1Q expires far from CS_SPOT'],
    ['quarter+1', ['0Q', '2Q'], 'CS_FFA_0Q does not take over its price'],
  ])('are refused as %s when they are %j', (contract, quotes, cause) => {
    expect(check(define(contract, quotes))).toThrow(cause);
  });

  it('are refused when they roll a day late', () => {
    const quotes = CURVE.get('CS_FFA_1Q')!;
    const late = { ...quotes, values: quotes.values.map((value, row) => quotes.values[row - 1] ?? value) };
    const histories = new Map(CURVE).set('CS_FFA_1Q', late);
    expect(check(define('quarter+1', [null, '1Q']), histories)).toThrow('jumps a day after');
  });

  it('are refused once their index has changed its basis, and pass with the two indices spliced', () => {
    const spot = CURVE.get('CS_SPOT')!;
    const isNew = (row) => spot.periods[row] >= parseDay('2022-06-01');
    const raised = { ...spot, values: spot.values.map((value, row) => value + (isNew(row) ? 3503 : 0)) };
    const histories = new Map(CURVE)
      .set('CS_SPOT', raised)
      .set('OLD', { ...spot, ...filterRows(spot, (row) => !isNew(row)) })
      .set('NEW', { ...raised, ...filterRows(raised, isNew) });
    expect(check(define('month+1', ['0M', '1M']), histories)).toThrow(/Its 2022-10 contract ended at/);
    const spliced = { instrument: { spot: 'index' }, strategy: { features: { index: 'mean(OLD, NEW - 3503)' } } };
    expect(check(define('month+1', ['0M', '1M'], spliced), histories)).not.toThrow();
  });
});

describe('an instrument', () => {
  it('needs a quote for its contract, and cannot be made of itself', () => {
    const messages = (strategy) => [...checkInstruments(strategy)].map(({ message }) => message);
    expect(messages(define('quarter+1', ['1Q']))).toEqual([expect.stringContaining('quarter+1 needs 2 quotes')]);
    const circular = define('month+0', ['twice'], { strategy: { features: { twice: 'cape * 2' } } });
    expect(messages(circular)).toEqual([expect.stringContaining('"twice" is an instrument, or reads one')]);
  });
});
