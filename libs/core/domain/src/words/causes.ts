import type { Explanation } from '../explanation';

/** The parts of the move, in words. */
export function listCauses(explanation: Explanation): { cause: string; effect: number }[] {
  const { releases, revisionEffect, refitEffect, timeEffect } = explanation;
  const periods = (count: number): string => `${count} period${count === 1 ? '' : 's'}`;
  const revised = releases.filter(({ revisedPeriods }) => revisedPeriods > 0);
  const revisions = revised.map(({ series, revisedPeriods }) => `${series} (${periods(revisedPeriods)})`);
  return [
    ...releases
      .filter(({ newPeriods }) => newPeriods > 0)
      .map(({ series, newPeriods, effect }) => ({
        cause: `New release of ${series} (${periods(newPeriods)})`,
        effect,
      })),
    { cause: revised.length > 0 ? `Revisions to ${revisions.join(', ')}` : 'Revisions', effect: revisionEffect },
    { cause: 'New parameters', effect: refitEffect },
    ...(timeEffect === 0 ? [] : [{ cause: 'Time passing', effect: timeEffect }]),
  ];
}
