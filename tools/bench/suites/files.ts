import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Suite } from '../suite';
import { DATES, writeTable, type Layout } from '../tables';

const REPORT_USAGE = `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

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
