import { readFileSync } from 'node:fs';
import { dayOf, formatDay, parseDay, periodIndex } from '@leadline/domain';
import { lacks, sharedPath } from '@leadline/testing';
import { describe, expect, it } from 'vitest';
import { changeAroundEpisodes, episodeTable } from './episodes';

/** Months count from January 2000, as 0; in a picture, each is one character. */
const start = (month) => dayOf(2000, month + 1, 1);
const end = (month) => start(month + 1) - 1;
const monthly = (values) => ({
  frequency: 'monthly' as const,
  periods: values.map((_, month) => start(month)),
  values,
});
const marks = (picture) => [...picture].map((mark) => Number(mark === '#'));
const table = (reference, calls) =>
  episodeTable(
    monthly(marks(reference)),
    marks(calls).map((mark, month) => ({ asOf: end(month), inEpisode: mark === 1 })),
  );

function rowsOf(path) {
  return readFileSync(sharedPath('data', path), 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(','));
}

describe('episodeTable', () => {
  it('counts delays from the peak and the trough, and finds misses and false alarms', () => {
    expect(table('..####.........##............', '....####..#..................')).toEqual({
      episodes: [
        {
          peak: start(1),
          trough: start(5),
          status: 'called',
          peakCalledOn: end(4),
          peakDelay: 3,
          troughCalledOn: end(8),
          troughDelay: 3,
        },
        { peak: start(14), trough: start(16), status: 'missed' },
      ],
      falseAlarms: [{ calledOn: end(10), endedOn: end(11) }],
    });
  });

  it.each([
    ['an early call', '...###....', '.####.....', { peakDelay: -1, troughDelay: 0 }],
    ['a call just after a short episode', '..##......', '.....##...', { peakDelay: 4, troughDelay: 4 }],
    ['a call with a break in it', '..######..', '...#..###.', { peakDelay: 2, troughDelay: 2 }],
    ['an episode that may yet be called', '..##..', '......', { status: 'pending' }],
  ])('reads %s', (_, reference, calls, episode) => {
    expect(table(reference, calls)).toMatchObject({ episodes: [episode], falseAlarms: [] });
  });

  it('gives no delay or trough that the record cannot show', () => {
    expect(table('####', '####').episodes).toEqual([{ peak: start(-1), status: 'called', peakCalledOn: end(0) }]);
    expect(table('....', '...###..#.').falseAlarms).toEqual([]);
  });

  it.skipIf(lacks(sharedPath('data')))('gives the known record of falling payrolls on true vintages', () => {
    const vintages = rowsOf('vintages/PAYEMS.csv').map(([, period, released, value]) => ({
      month: periodIndex(parseDay(period), 'monthly'),
      released: parseDay(released),
      value: Number(value),
    }));
    vintages.sort((a, b) => a.released - b.released);
    const calls = Array.from({ length: 26 * 12 }, (_, month) => {
      const known = new Map(
        vintages.filter(({ released }) => released <= end(month)).map((row) => [row.month, row.value]),
      );
      const latest = Math.max(...known.keys());
      return { asOf: end(month), inEpisode: known.get(latest) < known.get(latest - 3) };
    });
    const rows = rowsOf('latest/USREC.csv');
    const { episodes, falseAlarms } = episodeTable(
      {
        frequency: 'monthly',
        periods: rows.map(([period]) => parseDay(period)),
        values: rows.map(([, value]) => Number(value)),
      },
      calls,
    );
    expect(episodes.map(({ peakDelay, troughDelay }) => [peakDelay, troughDelay])).toEqual([
      [2, 6],
      [3, 10],
      [2, 4],
    ]);
    expect(falseAlarms.map(({ calledOn }) => formatDay(calledOn))).toEqual(['2000-09-30', '2002-12-31', '2010-09-30']);
  });
});

describe('changeAroundEpisodes', () => {
  it('splits the changes into inside, after and otherwise, passing over gaps', () => {
    const prices = monthly([100, 100, 90, 81, 162, 162, 243, NaN, 1]);
    expect(changeAroundEpisodes(monthly(marks('..##.....')), prices, 2)).toEqual({
      inside: { mean: expect.closeTo(-0.1, 12), periods: 2 },
      after: { mean: 0.5, periods: 2 },
      otherwise: { mean: 0.25, periods: 2 },
    });
  });
});
