import { formatDay, Refusal, type Day } from '@leadline/domain';
import type { Values } from '../statistics';
import type { Market, Roll } from './market';

export interface Trade {
  day: Day;
  /** Its place in the market's assets. */
  asset: number;
  contract?: string;
  /** A roll is two trades: the old contract goes out (or settles), and the new one comes in. */
  kind: 'order' | 'roll out' | 'roll in' | 'settlement';
  /** Negative for a sale. */
  lots: number;
  price: number;
  /** In money. */
  cost: number;
}

export interface AccountSettings {
  /** Of the value of each purchase and each sale. */
  costBasisPoints: number;
  /** In money, for each lot bought or sold. */
  costPerLot?: number;
  /** The money at the start. Defaults to 1. */
  capital?: number;
  /** What a target's exposures count. Defaults to shares of wealth. */
  unit?: 'wealth' | 'lots';
  onTrade?: (trade: Trade) => void;
}

const DAYS_OF_INTEREST = 365;

/** Positions and cash as a simulation moves through the market's rows. All amounts are in money. */
export class Account {
  /** The signed value of each position, at its last close. */
  readonly values: Float64Array;
  /** Each asset's profit so far, after its costs. */
  readonly profits: Float64Array;
  wealth: number;
  /** The value bought and sold at the current close, and what that cost. */
  traded = 0;
  costs = 0;

  private readonly marks: Float64Array;
  private readonly lotSizes: Float64Array;
  private readonly contracts: (string | undefined)[];
  private readonly funded: Uint8Array;
  /** The exposure that each asset is waiting to reach, or NaN. */
  private readonly orders: Float64Array;
  private hasOrders = false;
  private row = 0;

  constructor(
    private readonly market: Market,
    private readonly settings: AccountSettings,
    firstRow: number,
  ) {
    const { assets, days } = market;
    this.wealth = settings.capital ?? 1;
    this.values = new Float64Array(assets.length);
    this.profits = new Float64Array(assets.length);
    this.marks = new Float64Array(assets.length);
    this.orders = new Float64Array(assets.length).fill(NaN);
    this.funded = Uint8Array.from(assets, ({ margined }) => Number(!margined));
    const current = assets.map((asset) => asset.rolls?.findLast(({ day }) => day < days[firstRow]) ?? asset);
    this.lotSizes = Float64Array.from(current, ({ lotSize = 1 }) => lotSize);
    this.contracts = current.map(({ contract }) => contract);
  }

  /** A new exposure replaces an order that has not been filled. NaN leaves the asset, and any such order, as it is. */
  order(exposures: Values): void {
    const { orders } = this;
    for (let asset = 0; asset < orders.length; asset++) {
      const exposure = exposures[asset];
      if (!Number.isNaN(exposure)) orders[asset] = exposure;
    }
    this.hasOrders = true;
  }

  /** Moves to the row's close, and returns the interest that a unit of cash earned on the way. */
  mark(row: number, earnsInterest: boolean): number {
    const { values, marks, profits, funded } = this;
    const { prices, days, riskFree } = this.market;
    const rolls = this.market.rolls.get(row);
    const offset = row * values.length;
    this.row = row;
    this.traded = this.costs = 0;
    let [cash, profit] = [this.wealth, 0];
    for (let asset = 0; asset < values.length; asset++) {
      const value = values[asset];
      if (value === 0) continue;
      cash -= funded[asset] * value;
      const price = rolls?.get(asset)?.price ?? prices[offset + asset];
      if (Number.isNaN(price)) continue;
      if (price <= 0) this.refuse(asset, price);
      const gain = value * (price / marks[asset] - 1);
      values[asset] = value + gain;
      marks[asset] = price;
      profits[asset] += gain;
      profit += gain;
    }
    const interest = earnsInterest ? (riskFree[row - 1] * (days[row] - days[row - 1])) / DAYS_OF_INTEREST : 0;
    this.wealth += profit + cash * interest;
    return interest;
  }

  /** Rolls, and fills the orders of the assets that have a close. All are sized on the wealth before these costs. */
  trade(): void {
    for (const [asset, roll] of this.market.rolls.get(this.row) ?? []) this.roll(asset, roll);
    if (this.hasOrders) this.fillOrders();
    this.wealth -= this.costs;
  }

  private fillOrders(): void {
    const { orders } = this;
    const { prices } = this.market;
    const offset = this.row * orders.length;
    this.hasOrders = false;
    for (let asset = 0; asset < orders.length; asset++) {
      if (Number.isNaN(orders[asset])) continue;
      const price = prices[offset + asset];
      if (Number.isNaN(price)) this.hasOrders = true;
      else this.fill(asset, price, 'order');
    }
  }

  private fill(asset: number, price: number, kind: Trade['kind']): void {
    const unitValue = this.settings.unit === 'lots' ? price * this.lotSizes[asset] : this.wealth;
    this.moveTo(asset, this.orders[asset] * unitValue, price, kind);
    this.orders[asset] = NaN;
  }

  /** The next contract takes over the old one's exposure, unless an order is waiting to change it. */
  private roll(asset: number, { price, settled, contract, lotSize = 1 }: Roll): void {
    const value = this.values[asset];
    const exposure = value / (this.settings.unit === 'lots' ? price * this.lotSizes[asset] : this.wealth);
    this.moveTo(asset, 0, price, settled ? 'settlement' : 'roll out');
    this.lotSizes[asset] = lotSize;
    this.contracts[asset] = contract;
    const next = this.market.prices[this.row * this.values.length + asset];
    if (value === 0 || Number.isNaN(next)) return;
    if (Number.isNaN(this.orders[asset])) this.orders[asset] = exposure;
    this.fill(asset, next, 'roll in');
  }

  private moveTo(asset: number, value: number, price: number, kind: Trade['kind']): void {
    const change = value - this.values[asset];
    // A position that is already on target differs from it only by rounding.
    if (Math.abs(change) <= 1e-12 * Math.abs(value)) return;
    if (price <= 0) this.refuse(asset, price);
    const { costBasisPoints, costPerLot = 0, onTrade } = this.settings;
    const lots = change / (price * this.lotSizes[asset]);
    const isFree = kind === 'settlement';
    const cost = isFree ? 0 : (Math.abs(change) * costBasisPoints) / 10_000 + Math.abs(lots) * costPerLot;
    this.values[asset] = value;
    this.marks[asset] = price;
    this.profits[asset] -= cost;
    this.costs += cost;
    if (!isFree) this.traded += Math.abs(change);
    onTrade?.({ day: this.market.days[this.row], asset, contract: this.contracts[asset], kind, lots, price, cost });
  }

  private refuse(asset: number, price: number): never {
    const { assets, days } = this.market;
    throw new Refusal(
      `${assets[asset].name} is ${price} on ${formatDay(days[this.row])}, and a price must be above zero`,
    );
  }
}
