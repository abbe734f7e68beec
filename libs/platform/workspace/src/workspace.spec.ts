import { join } from 'node:path';
import { codeBlocks, ROOT, TestWorkspace } from '@leadline/testing';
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
    '8: signal.target: this signal needs a target of type: settlement',
  ],
  ['  inputs', '\tinputs', '5: Tabs are not allowed as indentation. Indent with spaces'],
  ['  covariance: tied', '  states: 3', '7: Map keys must be unique'],
])('names the line and the fix when %j becomes %j', async (from, to, message) => {
  folder.write({ 'strategies/mine.yaml': VALID.replace(from, to) });
  await expect(workspace.strategy('mine')).rejects.toThrow(`strategies/mine.yaml:${message}`);
});

const GRAPH = `decide: { every: day, from: 2013-01-01 }
features: { day: logdiff(SPOT), own: returns(asset) }
targets:
  spot: { type: value, of: SPOT, ahead: 5, learn: logChange }
models:
  mood: { type: regime, inputs: [day], states: [falling, rising] }
  ridge: { type: linear, target: spot, inputs: [day], l2: 0.02 }
  net: { type: perceptron, target: spot, inputs: [day, mood.rising], hidden: [8] }
  blend: { type: mean, inputs: [ridge, net] }
signal: { type: estimate, from: blend }
`;

it.each([
  ['l2: 0.02', 'hidden: [2]', '7: models.ridge.hidden: unknown key. The keys here are: type, target, inputs, scale,'],
  ['l2:', 'alpha:', '7: models.ridge.alpha: unknown key. Did you mean "l2"?'],
  ['ahead', 'horizon', '4: targets.spot.horizon: unknown key. Did you mean "ahead"?'],
  ['type: linear', 'type: ridge', '7: models.ridge.type: "ridge" is not allowed. Did you mean "linear"?'],
  ['from: blend', 'state: up', '10: signal.state: unknown key. The keys here are: type, from, target, unit'],
  [
    'target: spot',
    'target: { type: value, of: SPOT, ahed: 1 }',
    '7: models.ridge.target.ahed: unknown key. Did you mean "ahead"?',
  ],
  [
    'target: spot',
    'target: CAPE',
    '7: models.ridge.target: "CAPE" is not one of the targets. To forecast a feature or a series, write target: { type: value, of: CAPE',
  ],
  ['of: SPOT', 'of: log(SPOT)', '4: targets.spot.of: this takes a name. Add the expression under features'],
  ['of: SPOT', 'of: own', '4: targets.spot.of: own has a value for each asset'],
  ['ahead: 5', 'take: sum', '4: targets.spot.take: add the number of periods to summarise'],
  ['inputs: [day], l2', 'inputs: [blend], l2', '7: models.ridge.inputs: ridge reads blend, which reads ridge'],
  [
    'inputs: [day], l2',
    'inputs: [CS_SPOT], l2',
    '7: models.ridge.inputs[0]: "CS_SPOT" is not a feature or a model. Give a series or an expression a name under features',
  ],
  [
    'inputs: [day], l2',
    'inputs: [own], l2',
    '7: models.ridge.inputs[0]: a feature of each asset needs a rank target or a return target',
  ],
  [
    'mood.rising',
    'mood.risng',
    '8: models.net.inputs[1]: "mood.risng" is not an output of mood. Did you mean "mood.rising"?',
  ],
  [
    '[ridge, net]',
    '[ridge, mood]',
    '9: models.blend.inputs[1]: mood gives several states. Name one, such as mood.falling',
  ],
  ['[ridge, net]', '[ridge, net], weights: [1]', '9: models.blend.weights: give one weight for each of the 2 inputs'],
  ['logdiff(SPOT)', 'mood.rising', `2: features.day: "mood.rising" is a model's output`],
  ['  blend:', '  day:', '9: models.day: a feature or an instrument has this name too'],
  [
    'from: blend',
    'from: day',
    '10: signal.target: this signal needs a target of type: value or next, from a model that learns one or from this key, as in target: spot',
  ],
  ['from: blend', 'from: blend * own', '10: signal.from: this gives a number for each asset'],
  ['type: estimate', 'type: regime, state: up', '10: signal.otherwise: the model blend gives one probability'],
  [
    'signal:',
    'search: { rdge: [{ l2: [1] }] }\nsignal:',
    '10: search.rdge: "rdge" is not a setting or a model. Did you mean "ridge"?',
  ],
  [
    'signal:',
    'search: { ridge: [{ hidden: [[1]] }] }\nsignal:',
    '10: search.ridge[0].hidden: "hidden" is not a key that a search of ridge can vary',
  ],
  [
    'signal:',
    'network: { type: linear, target: spot, inputs: [day] }\nsignal:',
    '10: network.type: "linear" is not allowed. Write a linear model under models',
  ],
])('gives the right form when %j becomes %j in a graph', async (from, to, message) => {
  folder.write({ 'strategies/mine.yaml': GRAPH.replace(from, to) });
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
  expect(entries.length).toBeGreaterThan(10);
  expect(entries.flatMap(({ error }) => error ?? [])).toEqual([]);
});

it('reads the strategies that the manual shows', async () => {
  const types = [];
  for (const { code } of codeBlocks('docs/strategies.md').filter(({ language }) => language === 'yaml')) {
    folder.write({ 'strategies/manual.yaml': code });
    types.push((await workspace.strategy('manual')).signal.type);
  }
  expect(types).toEqual(['regime', 'estimate', 'ranking', 'estimate']);
});
