import { lacks, sharedPath, TestWorkspace } from '@leadline/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

const realData = async () => (await TestWorkspace.example()).copy(sharedPath('data/latest'), 'data/macro');

describe.skipIf(lacks(sharedPath('data')))('on real data', () => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await realData();
    await workspace.serve();
  });
  afterAll(() => workspace.remove());

  it('dates freight recessions', async () => {
    const { decisions, refits, scores, exhibits } = await workspace.json('backtest', 'freight-recession');
    expect(refits).toBeGreaterThan(500);
    expect(scores.auc).toBeGreaterThanOrEqual(0.82);
    expect(Object.keys(exhibits.history[0])).toEqual(expect.arrayContaining(['asCalled', 'filtered', 'smoothed']));

    for (const [asOf, state] of [
      ['2008-12-31', 'recession'],
      ['2005-06-30', 'expansion'],
    ]) {
      const [signal] = (await workspace.json('run', 'freight-recession', '--as-of', asOf)).signals;
      expect(signal.state).toBe(state);
      expect(signal).toMatchObject(decisions.find((decision) => decision.asOf === asOf));
    }
  });

  it.each(['freight-industry', 'freight-supply'])('runs %s once its series are there', async (strategy) => {
    const { decisions, gaps } = await workspace.json('backtest', strategy);
    expect(gaps).toEqual([]);
    expect(decisions.find(({ asOf }) => asOf === '2009-03-31').state).toBe('recession');
    expect(decisions.find(({ asOf }) => asOf === '2018-03-31').state).toBe('expansion');
  });

  it('calls US recessions on true vintages, unmoved by a truncated one', async () => {
    const vintages = (await realData()).copy(sharedPath('data/vintages'), 'data/macro');
    onTestFinished(() => vintages.remove());
    const { decisions, scores, exhibits } = await vintages.json(
      'backtest',
      'us-recession',
      '--from',
      '2000-01-01',
      '--to',
      '2025-12-31',
    );
    expect(scores.auc).toBeGreaterThanOrEqual(0.97);
    expect(scores.brier).toBeLessThanOrEqual(0.06);
    expect(exhibits.episodes.map(({ peakDelay }) => peakDelay <= 6)).toEqual([true, true, true]);
    expect(exhibits.falseAlarms).toEqual([]);
    const [before, truncated] = ['2015-07-31', '2015-08-31'].map((date) => decisions.find(({ asOf }) => asOf === date));
    expect(truncated.state).toBe(before.state);

    const nowcast = await vintages.json(
      'backtest',
      'us-recession-nowcast',
      '--from',
      '2000-01-01',
      '--to',
      '2025-12-31',
    );
    expect(nowcast.scores.brier).toBeLessThanOrEqual(0.035);
    expect(nowcast.exhibits.episodes.map(({ troughDelay }) => troughDelay <= 6)).toEqual([true, true, true]);
  }, 240_000);
});
