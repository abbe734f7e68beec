import { firstDayOf, Refusal } from '@leadline/domain';
import { computeSettlements, contractDays, parseContract, quotedPeriod, quotedPeriods } from '@leadline/series';
import type { TargetKind } from '../kind';
import { daysLeadingTo, lastOfEachDay } from '../rows';
import { settlementTargetSchema } from './schema';

/** The profit of selling one lot at the day's quote, and holding it to settlement. */
export const settlementTarget: TargetKind<typeof settlementTargetSchema> = {
  schema: settlementTargetSchema,
  columns: ({ price, spot }) => ({ price, spot }),
  create({ price, spot, contract: text }) {
    const contract = parseContract(text);
    const { tenor } = contract;
    return {
      universe: () => [undefined],

      outcomes(view) {
        const [quotes, index] = [view.column(price), view.column(spot)];
        if (quotes.frequency !== 'daily' || index.frequency !== 'daily')
          throw new Refusal(`${price} and ${spot} must be daily series`);
        const settlements = computeSettlements(index, tenor);
        const cells = lastOfEachDay(quotes.known);
        const periods = quotedPeriods(
          cells.map((cell) => quotes.periods[cell]),
          contract,
        );
        const shortProfit = (cell: number, row: number): number =>
          quotes.values[cell] * contractDays(periods[row], tenor) - (settlements.get(periods[row])?.value ?? NaN);
        return {
          days: cells.map((cell) => quotes.known[cell]),
          values: [Float64Array.from(cells, shortProfit)],
          released: periods.map((period) => settlements.get(period)?.released ?? 0),
        };
      },

      question(view, _, steps) {
        const { periods, known } = view.column(price);
        const period = quotedPeriod(periods[periods.length - 1], contract);
        return { period: firstDayOf(period, tenor), days: daysLeadingTo(view.date, known, steps) };
      },
    };
  },
};
