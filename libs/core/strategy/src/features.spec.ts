import { parseDay } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { FeatureView } from './feature-view';
import { computeFeatures, mapFrames, type FeatureSet } from './features';
import { datesBetween } from './schedule';
import { byNameOf, historyOf, seriesOf, strategyOf } from './walk.fixture';

const viewsOn = (features: FeatureSet, dates: number[]) =>
  mapFrames(features, dates, (frame) => frame.dates.map((date) => new FeatureView(frame.columns, date)));

describe('a feature that changes on every date', () => {
  const days = datesBetween('day', parseDay('1950-01-01'), parseDay('2024-12-31'));
  const wave = (name: string, lag: number) =>
    historyOf(
      seriesOf(
        name,
        'daily',
        days,
        days.map((day) => Math.sin(day + lag)),
      ),
      lag,
    );
  const histories = byNameOf([wave('A', 0), wave('B', 3)]);
  const strategy = strategyOf(`
decide: { every: day, from: 2024-01-01 }
features: { x: "mean(A, B)" }
regime: { inputs: [x], states: [low, high] }
signal: { type: regime, state: low }`);
  const dates = days.slice(-60);
  const featuresOn = (asked: number[]) => computeFeatures({ strategy, assets: [] }, histories, asked);

  it('stores no more for more dates', () => {
    expect(featuresOn(dates).frames).toHaveLength(featuresOn(dates.slice(-50)).frames.length);
  });

  it('gives each date what it would have had alone, stored or not', () => {
    const views = viewsOn(featuresOn(dates), dates);
    expect(views.map(({ date }) => date)).toEqual(dates);
    for (const view of views) {
      const [alone] = viewsOn(featuresOn([view.date]), [view.date]);
      expect(view.column('x').values.slice(-9)).toEqual(alone.column('x').values.slice(-9));
    }
  });
});
