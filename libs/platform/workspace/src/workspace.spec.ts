import { join } from 'node:path';
import { blockWith, ROOT, TestWorkspace } from '@leadline/testing';
import { beforeEach, expect, it } from 'vitest';
import { Workspace } from './workspace';

const VALID = `decide: { every: month, from: 1980-01-01 }
features:
  output: logdiff(IPMANSICS, 3)
regime:
  inputs: [output]
  states: [recession, expansion]
  covariance: tied
signal:
  type: regime
  state: recession
evaluate: { reference: FREIGHTREC }
`;

let folder: TestWorkspace;
let workspace: Workspace;
beforeEach(() => {
  folder = new TestWorkspace();
  workspace = new Workspace(folder.folder);
  return () => folder.remove();
});

it.each([
  ['covariance:', 'covarience:', '7: regime.covarience: unknown key. Did you mean "covariance"?'],
  ['tied', 'Tied', '7: regime.covariance: "Tied" is not allowed. Did you mean "tied"?'],
  ['every: month', 'every: monthly', '1: decide.every: "monthly" is not allowed. Did you mean "month"?'],
  ['type: regime', 'type: regimes', '9: signal.type: "regimes" is not allowed. Did you mean "regime"?'],
  ['1980-01-01', '1980-02-30', '1: decide.from: expected a date such as 2008-12-31'],
  ['  state: recession\n', '', '8: signal.state: this key is required'],
  [
    'signal:',
    'network: { target: { type: settlement, price: A, spot: B }, inputs: [output] }\nsignal:',
    '8: network.target.contract: this key is required. Say which contract is quoted. For the next quarter, add `contract: quarter+1`',
  ],
  ['state: recession', 'state: resession', '10: signal.state: "resession" is not a state. Did you mean "recession"?'],
  ['[output]', '[outptu]', '5: regime.inputs[0]: "outptu" is not a feature. Did you mean "output"?'],
  ['logdiff(IPMANSICS, 3)', 'lag(IPMANSICS, -3)', '3: features.output: lag(x, -3) would read the future'],
  ['logdiff(IPMANSICS, 3)', 'output + 1', '3: features.output: "output" is used before it is defined'],
  ['IPMANSICS', 'FREIGHTREC', '11: evaluate.reference: FREIGHTREC scores the strategy, so it cannot also be an input'],
  [
    'type: regime\n  state: recession',
    'type: position',
    '9: signal.type: this signal needs a network whose target has type: settlement',
  ],
  ['  inputs', '\tinputs', '5: Tabs are not allowed as indentation. Indent with spaces'],
  ['  covariance: tied', '  states: 3', '7: Map keys must be unique'],
])('names the line and the fix when %j becomes %j', async (from, to, message) => {
  folder.write({ 'strategies/mine.yaml': VALID.replace(from, to) });
  await expect(workspace.strategy('mine')).rejects.toThrow(`strategies/mine.yaml:${message}`);
});

it('checks feeds in the same way', async () => {
  folder.write({ 'feeds/macro.yaml': 'source: file\npath: data/*.csv\nseries:\n  PAYEMS: { lag: 7 }\n' });
  await expect(workspace.feed('macro')).rejects.toThrow(
    'feeds/macro.yaml:4: series.PAYEMS.lag: expected a number of days, such as 45d',
  );
  await expect(workspace.feed('marco')).rejects.toThrow('Did you mean "macro"?');
});

it('lists a broken strategy beside the others, and reads files saved on Windows', async () => {
  folder.write({
    'strategies/mine.yaml': 'decide: [',
    'strategies/windows.YML': `\uFEFF${VALID.replaceAll('\n', '\r\n')}`,
  });
  expect(await workspace.strategies()).toMatchObject([
    { name: 'mine', error: expect.stringContaining('strategies/mine.yaml:1') },
    { name: 'windows', definition: { signal: { state: 'recession' } } },
  ]);
});

it('refuses aliases that would blow up, and names that lead out of the folder', async () => {
  const levels = Array.from({ length: 12 }, (_, at) => `k${at + 1}: &k${at + 1} [${`*k${at}, `.repeat(9)}]`);
  folder.write({ 'strategies/bomb.yaml': ['k0: &k0 [x]', ...levels].join('\n') });
  await expect(workspace.strategy('bomb')).rejects.toThrow(/strategies\/bomb.yaml: .*alias/i);
  await expect(workspace.strategy('../feeds/macro')).rejects.toThrow('There is no');
});

it('reads every example strategy', async () => {
  const entries = await new Workspace(join(ROOT, 'example')).strategies();
  expect(entries.map(({ error }) => error)).toEqual(Array(9).fill(undefined));
});

it('reads the strategy that the manual shows', async () => {
  folder.write({ 'strategies/manual.yaml': blockWith('docs/strategies.md', 'signal:') });
  expect((await workspace.strategy('manual')).signal.type).toBe('regime');
});
