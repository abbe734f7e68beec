import { periodStart, type Random } from '@leadline/domain';
import { TYPICAL_RATE } from './freight';
import { rounded, type Table } from './table';

const MILLION_DWT_PER_SHIP = 0.18;
const MONTHS_TO_BUILD = 28;
const MONTHLY_SCRAPPING = 0.0015;

/** Monthly statistics that follow the freight market and lead nothing: good rates bring orders, then ships. */
export function simulateFleet(random: Random, freight: Table): Table {
  const closingRates = new Map(freight.days.map((day, row) => [periodStart(day, 'monthly'), row]));
  const columns: Table['columns'] = { CS_FLEET: [], CS_ORDERBOOK: [], CS_SALES: [], STEEL: [] };
  let [fleet, orderbook, steelCycle] = [78, 50, 0];
  [...closingRates.values()].forEach((row, month) => {
    const strength = freight.columns.CS_SPOT[row] / TYPICAL_RATE;
    const deliveries = orderbook / MONTHS_TO_BUILD;
    orderbook += 7.5 * strength ** 0.7 * Math.exp(0.4 * random.normal()) - deliveries;
    fleet += deliveries * MILLION_DWT_PER_SHIP - fleet * MONTHLY_SCRAPPING;
    steelCycle = 0.9 * steelCycle + 0.004 * Math.log(strength) + 0.02 * random.normal();
    const sales = (2 + month / 50) * strength ** 0.2;

    columns.CS_FLEET.push(rounded(fleet, 2));
    columns.CS_ORDERBOOK.push(Math.round(orderbook));
    columns.CS_SALES.push(Math.max(0, Math.round(sales + Math.sqrt(sales) * random.normal())));
    columns.STEEL.push(Math.round((63_000 + 350 * month) * Math.exp(steelCycle)));
  });
  return { days: [...closingRates.keys()], columns };
}
