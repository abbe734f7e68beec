import { toTable } from '@leadline/domain';
import { expect, it } from 'vitest';
import { toCsv } from './csv';

it('keeps formulas as text, in headers too, and leaves negative numbers alone', () => {
  const csv = toCsv(toTable([{ '=name': '+1', note: ' =1\n+2', weights: { cash: -0.5 } }, { note: '@x' }], ['note']));
  expect(csv).toBe(`\uFEFFnote,"'=name",weights.cash\r\n"' =1\n+2","'+1",-0.5\r\n"'@x",,\r\n`);
});

it('has a header without rows', () => {
  expect(toCsv(toTable([], ['period', 'value']))).toBe('\uFEFFperiod,value\r\n');
});
