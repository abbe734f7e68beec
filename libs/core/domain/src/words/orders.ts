import type { DecisionOf, Leg } from '../signal';
import { formatAmount, formatNumber, formatPercent } from './figures';

const ORDERS_SHOWN = 3;

const countLots = (lots: number): string => `${formatAmount(Math.abs(lots))} ${Math.abs(lots) === 1 ? 'lot' : 'lots'}`;
const sideOf = (lots: number): string => (lots > 0 ? 'long' : 'short');
const nameLeg = ({ asset, contract }: Leg): string => (contract === null ? asset : `${asset} ${contract}`);
const quoteLeg = ({ price, priceDate }: Leg): string => `at ${formatNumber(price, 6)} on ${priceDate}`;

function describeOrder(leg: Leg): string {
  const { asset, action, lots, change, rolledFrom } = leg;
  const before = lots - change;
  const position = `${sideOf(lots)} ${countLots(lots)} of ${nameLeg(leg)} ${quoteLeg(leg)}`;
  if (action === 'hold') return position;
  if (action === 'roll')
    return `roll ${sideOf(before)} ${countLots(before)} of ${asset} ${rolledFrom} into ${position}`;
  if (rolledFrom !== undefined) {
    const closing = `close ${sideOf(before)} ${countLots(before)} of ${asset} ${rolledFrom}, or what replaced it`;
    return lots === 0 ? closing : `${closing}, and go ${position}`;
  }
  const result = lots === 0 ? 'flat' : `${sideOf(lots)} ${formatAmount(Math.abs(lots))}`;
  return `${action} ${countLots(change)} of ${nameLeg(leg)} ${quoteLeg(leg)} to be ${result}`;
}

function listSome(items: string[]): string {
  const more = items.length - ORDERS_SHOWN;
  return [...items.slice(0, ORDERS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}

const sizeOf = (leg: Leg): number => Math.abs((leg.change || leg.lots) * leg.lotSize * leg.price);

/** The orders of a holdings decision, the largest first. */
export function describeHoldings({
  legs,
  weights,
  capital,
}: DecisionOf<'holdings'>): Record<'headline' | 'detail' | 'advice', string> {
  const bySize = legs.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const orders = bySize.filter(({ action }) => action !== 'hold');
  const held = bySize.filter(({ lots }) => lots !== 0);
  const exposures = Object.entries(weights)
    .filter(([, weight]) => weight !== 0)
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
    .map(([asset, weight]) => `${sideOf(weight)} ${formatPercent(Math.abs(weight))} ${asset}`);
  const detail = listSome(exposures) || 'no position';
  const rolls = [...new Set(held.flatMap(({ rollOn }) => rollOn ?? []))].sort();
  const notes = `(for a capital of ${formatAmount(capital)}${rolls.length > 0 ? `; roll on ${rolls.join(' and ')}` : ''})`;
  if (orders.length === 0)
    return {
      headline: 'hold',
      detail,
      advice: `Hold ${listSome(held.map(describeOrder)) || 'no position'} ${notes}`,
    };
  const [{ action }] = orders;
  const text = listSome(orders.map(describeOrder));
  return {
    headline: orders.every((order) => order.action === action) ? action : 'rebalance',
    detail,
    advice: `${text[0].toUpperCase()}${text.slice(1)} ${notes}`,
  };
}
