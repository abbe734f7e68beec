import { execFileSync } from 'node:child_process';
import { CASES } from '../scaling-cases';
import type { Measured } from '../scaling-process';
import type { Suite } from '../suite';

function measure(index: number, size: number): Measured {
  const args = ['--import', 'tsx', 'tools/bench/scaling-process.ts', String(index), String(size)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Measured;
}

const suite: Suite = () =>
  Promise.resolve({
    title: 'Daily strategies on larger inputs, without the store',
    head: ['Strategy: what grows', 'Sizes', 'Backtest, CPU s', 'Record of a signal, CPU s', 'Peak memory, MB'],
    rows: CASES.map(({ name, sizes }, index) => {
      const runs = sizes.map((size) => measure(index, size));
      return [
        name,
        sizes.map((size) => size.toLocaleString('en')),
        runs.map(({ backtest }) => backtest.toFixed(1)),
        runs.map(({ call }) => call.toFixed(2)),
        runs.map(({ megabytes }) => megabytes.toFixed(0)),
      ].map((cell) => [cell].flat().join(' to '));
    }),
  });
export default suite;
