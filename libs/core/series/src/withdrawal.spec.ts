import { formatDay, parseDay, type SourceSeries } from '@leadline/domain';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { asOf } from './as-of';
import { cellsOf, load, source, type Row } from './histories.fixture';
import type { History } from './history';
import { seriesInfo } from './summary';
import { describeCoverage, historyWithoutWithdrawn, type StoredLoad } from './withdrawal';

const dayOf = (at: number) => formatDay(parseDay('2021-01-01') + at * 10);
const cells = fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 3 })), {
  minLength: 1,
  selector: ([month]) => month,
});

it.each([
  ['without', false],
  ['with', true],
])('leaves a series %s vintages as if the withdrawn loads had never come', (_, isDated) => {
  fc.assert(
    fc.property(fc.array(fc.tuple(cells, fc.boolean()), { minLength: 1, maxLength: 6 }), (deliveries) => {
      let actual: History | undefined;
      let wanted: History | undefined;
      const loads: StoredLoad[] = [];
      deliveries.forEach(([values, isWithdrawn], at) => {
        const today = dayOf(at);
        const rows = values
          .toSorted(([a], [b]) => a - b)
          .map(([month, value]): Row => [`2020-0${month}-01`, value, isDated ? today : undefined]);
        const incoming: SourceSeries = source('monthly', rows);
        const { plan, history } = load(actual, incoming, { today });
        // A delivery that changes nothing leaves no trace.
        if (plan.rows.periods.length === 0) return;
        actual = history;
        if (!isWithdrawn) wanted = load(wanted, incoming, { today }).history;
        const delivered = { frequency: 'monthly' as const, simulated: false, restate: false };
        const status = isWithdrawn ? 'withdrawn' : 'in force';
        loads.push({
          ...plan,
          day: parseDay(today),
          status,
          delivered: { ...delivered, ...describeCoverage([incoming], history)[0] },
        });
      });
      const got = historyWithoutWithdrawn(seriesInfo(actual!), loads);
      for (const day of ['2020-04-30', ...deliveries.map((_, at) => dayOf(at))].map(parseDay))
        expect(cellsOf(asOf(got, day))).toEqual(wanted ? cellsOf(asOf(wanted, day)) : []);
    }),
    { numRuns: 500 },
  );
});
