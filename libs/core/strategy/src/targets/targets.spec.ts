import { formatDay, parseDay } from '@leadline/domain';
import { asOf, isIndexDay } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { compileStrategy } from '../compiled-strategy';
import { FeatureView } from '../feature-view';
import { computeFeatures } from '../features';
import type { Model } from '../models/model';
import type { NetworkSettings } from '../models/network/schema';
import { selectInputs } from '../models/supervised/selection';
import { buildTrainingSet } from '../models/supervised/training-set';
import type { Every } from '../schema-parts';
import { byNameOf, historyOf, seriesOf, simulatedHistories, strategyOf } from '../walk.fixture';
import { createTarget, targetSchema } from './registry';

const scope = (every: Every) => ({ every, assets: [], optional: [] });
const viewOf = (date: string, histories: ReturnType<typeof historyOf>[]) =>
  new FeatureView(new Map(histories.map((history) => [history.name, asOf(history, parseDay(date))])), parseDay(date));

describe('the next period', () => {
  const slow = historyOf(
    seriesOf('slow', 'quarterly', ['2020-01-01', '2020-04-01', '2020-07-01'].map(parseDay), [0, 1, 0]),
    30,
  );
  const target = createTarget({ type: 'next', of: 'slow' }, scope('quarter'));

  it('is the first that was not yet released on each past date', () => {
    const { days, values, released } = target.outcomes(viewOf('2020-12-31', [slow]), [undefined]);
    expect([...days].map(formatDay)).toEqual(['2020-06-30', '2020-09-30', '2020-12-31']);
    expect([...values[0]]).toEqual([1, 0, NaN]);
    expect(formatDay(released[0])).toBe('2020-07-30');
    expect(formatDay(target.question(viewOf('2020-12-31', [slow]), [undefined], 1).period)).toBe('2020-10-01');
  });
});

it('refuses the next period of a late reference, and gives the right form', () => {
  const late = historyOf(seriesOf('REC', 'monthly', ['2018-01-01', '2018-02-01'].map(parseDay), [0, 1]), 730);
  expect(() =>
    createTarget({ type: 'next', of: 'REC' }, scope('month')).outcomes(viewOf('2020-03-31', [late]), [undefined]),
  ).toThrow('write { type: value, of: REC, ahead: -1 }');
});

describe('a value', () => {
  const months = ['01', '02', '03', '04', '05'].map((month) => parseDay(`2020-${month}-01`));
  const monthly = historyOf(seriesOf('X', 'monthly', months, [10, 20, 40, 30, 60]), 45);
  // Wednesday the 8th is a holiday.
  const days = ['06', '07', '09', '10', '13'].map((day) => parseDay(`2020-01-${day}`));
  const daily = historyOf(seriesOf('X', 'daily', days, [100, 110, 121, 100, 90]));
  const valueOf = (every: Every, keys: object) =>
    createTarget(targetSchema.parse({ type: 'value', of: 'X', ...keys }), scope(every));

  it.each([
    [{ ahead: -1 }, [NaN, 10, 20, 40, 30, 60, NaN]],
    [{ ahead: 1 }, [20, 40, 30, 60, NaN, NaN, NaN]],
    [{ ahead: 1, over: 3, take: 'max' }, [NaN, 40, 40, 60, NaN, NaN, NaN]],
    [{ ahead: 0, over: 2, take: 'sum' }, [NaN, 30, 60, 70, 90, NaN, NaN]],
    [{ ahead: 0, learn: 'change' }, [NaN, NaN, 30, 10, 20, NaN, NaN]],
  ])('counts periods from the month of each decision, with %j', (keys, expected) => {
    expect([...valueOf('month', keys).outcomes(viewOf('2020-07-31', [monthly]), [undefined]).values[0]]).toEqual(
      expected,
    );
  });

  it('counts the observations of a daily series, and has no row for a holiday', () => {
    const target = valueOf('day', { ahead: 2, learn: 'logChange' });
    const outcomes = target.outcomes(viewOf('2020-01-13', [daily]), [undefined]);
    expect([...outcomes.days]).toEqual(days);
    expect([...outcomes.values[0]]).toEqual([121 / 100, 100 / 110, 90 / 121, NaN, NaN].map(Math.log));
    const { period, last } = target.question(viewOf('2020-01-10', [daily]), [undefined], 1);
    expect([formatDay(period), last]).toEqual(['2020-01-14', 100]);
  });

  it('asks nothing about a period that is out already', () => {
    expect(() => valueOf('month', { ahead: -2 }).question(viewOf('2020-04-30', [monthly]), [undefined], 1)).toThrow(
      'already released',
    );
  });

  it("differs from a return, which starts at the asset's next close", () => {
    const target = createTarget({ type: 'return', horizon: 2 }, { ...scope('day'), assets: ['X'] });
    const { values, released } = target.outcomes(viewOf('2020-01-13', [{ ...daily, name: 'asset[X]' }]), ['X']);
    expect([...values[0]]).toEqual([100 / 110 - 1, 90 / 121 - 1, NaN, NaN, NaN]);
    expect(released[0]).toBe(days[3]);
  });
});

describe('a settlement', () => {
  const days = Array.from({ length: 200 }, (_, at) => parseDay('2008-07-01') + at).filter(isIndexDay);
  const spot = historyOf(
    seriesOf(
      'spot',
      'daily',
      days,
      days.map((day) => Number(formatDay(day).slice(5, 7)) * 100),
    ),
  );
  const price = historyOf(seriesOf('price', 'daily', ['2008-09-29', '2008-09-30'].map(parseDay), [1500, 900]));
  const target = createTarget(
    { type: 'settlement', price: 'price', spot: 'spot', contract: 'quarter+1' },
    scope('day'),
  );

  it('sums price less mean spot over the true days of each month, once 24 December is out', () => {
    const { values, released } = target.outcomes(viewOf('2008-12-24', [spot, price]), [undefined]);
    expect([...values[0]]).toEqual([500 * 31 + 400 * 30 + 300 * 31, NaN]);
    expect(formatDay(released[0])).toBe('2008-12-24');
    expect(target.outcomes(viewOf('2008-12-23', [spot, price]), [undefined]).values[0][0]).toBeNaN();
  });

  it("rolls the contract on the quarter's last index day", () => {
    const contractOn = (date: string) => formatDay(target.question(viewOf(date, [spot, price]), [undefined], 1).period);
    expect([contractOn('2008-09-29'), contractOn('2008-09-30')]).toEqual(['2008-10-01', '2009-01-01']);
  });
});

describe('a training set', () => {
  const strategy = strategyOf(`
decide: { every: day, from: 2003-02-14 }
features: { price: CS_FFA_1Q, twin: 2 * price, day: weekday(price) }
network: { target: { type: settlement, price: CS_FFA_1Q, spot: CS_SPOT, contract: quarter+1 }, inputs: [price, twin, day] }
signal: { type: position }`);
  const [setup, date] = [{ strategy, assets: [] }, parseDay('2003-02-14')];
  const view = new FeatureView(computeFeatures(setup, byNameOf(simulatedHistories(1)), [date]).frames[0].columns, date);
  const model = compileStrategy(setup).model('network') as Model<NetworkSettings>;
  const set = buildTrainingSet(model, view, model.settings.validation);

  it('holds only settled contracts, and purges training rows that settle after validation starts', () => {
    const { days } = createTarget(model.settings.target, scope('day')).outcomes(view, [undefined]);
    const bounds = [set.training.at(-1)!, set.validation[0], set.validation.at(-1)!].map((row) => formatDay(days[row]));
    expect([bounds[0], bounds[1].slice(0, 4), bounds[2]]).toEqual(['2001-09-27', '2002', '2002-09-27']);
  });

  it('filters out an input that is unrelated to the target, and one that repeats another', () => {
    expect(selectInputs(set, { withTarget: 0.05, withEachOther: 0.8 })).toEqual(['price']);
  });
});
