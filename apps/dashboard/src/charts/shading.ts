import { RECESSIONS_SERIES, type SeriesView } from '@leadline/domain';

export interface Shading {
  name: string;
  spans: [from: string, to: string][];
  /** The reference says nothing of later periods. */
  knownTo?: string;
}

/** Each run of 1s, from its first period to the start of the period after it. */
export function shadeEpisodes(name: string, rows: { period: string; value: unknown }[]): Shading {
  const spans: Shading['spans'] = [];
  rows.forEach(({ period, value }, at) => {
    if (value !== 1) return;
    const end = rows.at(at + 1)?.period ?? period;
    if (at > 0 && rows[at - 1].value === 1) spans[spans.length - 1][1] = end;
    else spans.push([period, end]);
  });
  return { name, spans, knownTo: rows.findLast(({ value }) => value !== null)?.period };
}

export function shadeRecessions(observations: SeriesView['observations']): Shading {
  return shadeEpisodes(`US recessions (${RECESSIONS_SERIES})`, observations);
}
