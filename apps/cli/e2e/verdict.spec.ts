import { seededRandom } from '@leadline/domain';
import { TestWorkspace } from '@leadline/testing';
import { expect, it, onTestFinished } from 'vitest';

it('counts variants under any name, reads `revised` from the feed, and marks a simulated reference', async () => {
  const random = seededRandom(1);
  let state = 0;
  const months = Array.from({ length: 360 }, (_, at) => {
    state = Number(random.uniform() < (state ? 0.9 : 0.05));
    return { date: new Date(Date.UTC(1990, at)).toISOString().slice(0, 10), input: random.normal() - 2 * state, state };
  });
  const strategy = (more = '') => `
decide: { every: month, from: 2010-01-01 }
refit: { every: year }
features: { a: A }
regime: { inputs: [a], states: [bad, good], restarts: 1 }
signal: { type: regime, state: bad }
evaluate: { reference: REC }
${more}`;
  const workspace = new TestWorkspace().write({
    'data/input.csv': `date,A\n${months.map(({ date, input }) => `${date},${input}`).join('\n')}`,
    'data/reference.csv': `date,REC\n${months.map((month) => `${month.date},${month.state}`).join('\n')}`,
    'feeds/input.yaml': 'source: file\npath: data/input.csv',
    'feeds/reference.yaml': 'source: file\npath: data/reference.csv\nsimulated: true',
    'strategies/first.yaml': strategy(),
    'strategies/edited.yaml': strategy('seed: 1'),
    'strategies/copy.yaml': strategy('description: The first again'),
  });
  onTestFinished(() => workspace.remove());

  expect(await workspace.json('backtest', 'first')).toMatchObject({
    simulated: true,
    revisedSeries: ['A'],
    edge: 'unproven',
    edgeTest: { variants: 1 },
  });
  workspace.edit('feeds/input.yaml', 'source: file', 'source: file\nrevised: false');
  expect(await workspace.json('backtest', 'edited')).toMatchObject({ revisedSeries: [], edgeTest: { variants: 2 } });
  const [signal] = (await workspace.json('run', 'copy', '--as-of', '2019-12-31')).signals;
  expect(signal).toMatchObject({
    record: { variants: 2 },
    lineage: { variants: 2 },
    topic: { subject: 'bad', frequency: 'monthly' },
  });
  expect(signal.summary).toMatch(/^SIMULATED DATA: Treat the regime as \w+ \(.*% chance of bad in October 2019\)/);
});
