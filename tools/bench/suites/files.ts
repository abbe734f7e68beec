import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatDay, seededRandom } from '@leadline/domain';
import type { Suite } from '../suite';

const DATES = Array.from({ length: 10_000 }, (_, day) => formatDay(7305 + day));
const REPORT_USAGE = `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

type Layout = 'wide' | 'long' | 'long, by date' | 'wide, decimal commas';

function writeTable(path: string, layout: Layout, dates: string[], seriesCount: number): void {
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

/** The whole `preview` process, start-up included: the least of three runs. */
function measure(path: string): { milliseconds: number; megabytes: number } {
  const runs = Array.from({ length: 3 }, () => {
    const args = ['--import', `data:text/javascript,${REPORT_USAGE}`, 'dist/leadline.js', 'preview', path];
    return JSON.parse(spawnSync(process.execPath, args, { encoding: 'utf8' }).stderr) as NodeJS.ResourceUsage;
  });
  return {
    milliseconds: Math.min(...runs.map((usage) => usage.userCPUTime + usage.systemCPUTime)) / 1000,
    megabytes: Math.min(...runs.map((usage) => usage.maxRSS)) / 1024,
  };
}

const CASES: [Layout, number, number][] = [
  ['wide', 250, 2],
  ['wide', 10_000, 100],
  ['wide, decimal commas', 10_000, 100],
  ['long', 10_000, 100],
  ['long, by date', 10_000, 100],
  ['wide', 10_000, 1000],
  ['long', 10_000, 1000],
];

const files: Suite = () => {
  const folder = mkdtempSync(join(tmpdir(), 'leadline-bench-'));
  try {
    const rows = CASES.map(([layout, days, seriesCount], at) => {
      const path = join(folder, `${at}.csv`);
      writeTable(path, layout, DATES.slice(0, days), seriesCount);
      const { milliseconds, megabytes } = measure(path);
      const figures = [statSync(path).size / 2 ** 20, milliseconds, megabytes].map((figure) => figure.toFixed(0));
      return [layout, (days * seriesCount).toLocaleString('en-US'), ...figures];
    });
    const head = ['CSV', 'Observations', 'File (MB)', 'CPU (ms)', 'Peak memory (MB)'];
    return Promise.resolve({ title: 'Reading a file with `leadline preview`', head, rows });
  } finally {
    rmSync(folder, { recursive: true });
  }
};
export default files;
