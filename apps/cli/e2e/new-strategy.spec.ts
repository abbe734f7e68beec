import { join } from 'node:path';
import { toDecision, type Backtest, type Signal } from '@leadline/domain';
import { codeBlocks, TestWorkspace } from '@leadline/testing';
import { afterAll, expect, test } from 'vitest';

const workspace = new TestWorkspace();
afterAll(() => workspace.remove());

test("the guide's files and commands make a strategy that is backtested, audited and published", async () => {
  const results = {};
  let folder = '.';
  for (const { language, code: block } of codeBlocks('docs/new-strategy.md')) {
    if (language === 'yaml') {
      const [, added, file] = /^# (added to )?(\S+)/.exec(block)!;
      const path = join(folder, file);
      workspace.write({ [path]: (added ? workspace.read(path) : '') + block });
      continue;
    }
    for (const line of block.trim().split('\n')) {
      const [program, ...args] = line.split(' ');
      if (program === 'cd') folder = args[0];
      else Object.assign(results, { [args[0]]: await workspace.json('-C', folder, ...args) });
    }
  }

  const { backtest, audit, run, signals } = results as Record<'run' | 'signals', { signals: Signal[] }> & {
    backtest: Backtest;
    audit: object;
  };
  expect(backtest.decisions.length).toBeGreaterThan(350);
  expect(backtest).toMatchObject({ edge: 'unproven', simulated: true, exhibits: { transitions: { length: 2 } } });
  expect(audit).toMatchObject({ ok: true, checks: { length: 2 } });
  expect(run.signals).toMatchObject([{ strategy: 'regime-ffa', type: 'position', contract: '2022-Q3' }]);
  expect(signals.signals).toEqual(run.signals);

  const searched = (await workspace.json('-C', folder, 'backtest', 'regime-ffa')) as Backtest;
  expect(searched.exhibits.search).toHaveLength(2);
  expect(searched.decisions).toContainEqual(toDecision(run.signals[0]));
});
