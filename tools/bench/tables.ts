import { appendFileSync } from 'node:fs';
import { formatDay, seededRandom } from '@leadline/domain';

export const DATES = Array.from({ length: 10_001 }, (_, day) => formatDay(7305 + day));

export type Layout = 'wide' | 'long' | 'long, by date' | 'wide, decimal commas';

export function writeTable(path: string, layout: Layout, dates: string[], seriesCount: number): void {
  const random = seededRandom(1);
  const value = (): string => (random.uniform() * 1000).toFixed(4);
  const names = Array.from({ length: seriesCount }, (_, at) => `S${at}`);
  const append = (lines: string[]): void => appendFileSync(path, `${lines.join('\n')}\n`);
  if (layout.startsWith('wide')) {
    const [delimiter, mark] = layout === 'wide' ? [',', '.'] : [';', ','];
    append([['date', ...names].join(delimiter)]);
    for (const date of dates) append([[date, ...names.map(() => value().replace('.', mark))].join(delimiter)]);
    return;
  }
  append(['series,date,value']);
  if (layout === 'long') for (const name of names) append(dates.map((date) => `${name},${date},${value()}`));
  else for (const date of dates) append(names.map((name) => `${name},${date},${value()}`));
}
