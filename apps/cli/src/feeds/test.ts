import { didYouMean, isRefusal, Refusal } from '@leadline/domain';
import { checkContract, type Reading } from '@leadline/feeds';
import { clockNow, readSettings, clockToday } from '@leadline/runtime';
import { previewChecks } from '@leadline/series';
import { Workspace } from '@leadline/workspace';
import type { Command } from 'commander';
import { workspaceFolder } from '../options';
import { print, showStatus } from '../output';
import { describeLeftOut, describeSeries, summariseSeries } from '../views/reading';
import { freshContext } from './context';

interface Trial {
  feed: string;
  readings: (Reading & { source: string })[];
  problems: string[];
  warnings: string[];
  /** What the checks would hold in a first load. */
  quarantined: ReturnType<typeof previewChecks>;
}

async function tryFeed(name: string, workspace: Workspace, command: Command): Promise<Trial> {
  showStatus(`Fetching ${name}`);
  try {
    const feed = await workspace.feed(name);
    const { readings, problems } = await checkContract(feed, freshContext(name, command));
    const found = new Set(readings.flatMap(({ series }) => series.map((one) => one.name)));
    const unlisted = [...found].filter((one) => !Object.hasOwn(feed.series, one));
    const absent = readings.length === 0 ? [] : Object.entries(feed.series).filter(([listed]) => !found.has(listed));
    const warnings = absent.map(
      ([listed, { from }]) => `${listed} is listed, but was not delivered.${didYouMean(from ?? listed, unlisted)}`,
    );
    const settings = readSettings(workspace.folder);
    const receipt = { at: clockNow(settings).getTime(), ledger: 0, rehearsed: settings.clock !== undefined };
    const quarantined = previewChecks(feed, readings, { today: clockToday(settings), receipt });
    return { feed: name, readings, problems, warnings, quarantined };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { feed: name, readings: [], problems: [error.message], warnings: [], quarantined: [] };
  }
}

function describe({ feed, readings, problems, warnings, quarantined }: Trial): string {
  const series = readings.flatMap((reading) => reading.series);
  return [
    `${feed}: ${problems.length > 0 ? 'failed' : quarantined.length > 0 ? 'suspect' : 'ok'}, ${series.length} series`,
    ...(series.length > 0 ? [describeSeries(series)] : []),
    ...readings.flatMap((reading) => describeLeftOut(reading).map((line) => `${reading.source}: ${line}`)),
    ...warnings,
    ...quarantined.map(
      ({ series, vintage, reason }) => `A first load would quarantine the ${vintage} vintage of ${series} (${reason})`,
    ),
  ].join('\n');
}

export async function testFeeds(name: string | undefined, command: Command): Promise<void> {
  const workspace = new Workspace(workspaceFolder(command));
  const names = name === undefined ? await workspace.feedNames() : [name];
  if (names.length === 0) throw new Refusal('The workspace has no feeds. Add one with `leadline feed add FILE`');
  const trials: Trial[] = [];
  for (const feed of names) trials.push(await tryFeed(feed, workspace, command));
  const failures = trials.flatMap(({ feed, problems }) => problems.map((problem) => `${feed}: ${problem}`));
  const feeds = trials.map(({ readings, ...trial }) => ({
    ...trial,
    sources: readings.map((reading) => ({ ...reading, series: reading.series.map(summariseSeries) })),
  }));
  print(command, { ok: failures.length === 0, feeds }, () => trials.map(describe).join('\n\n'));
  if (failures.length > 0) throw new Refusal(failures.join('\n'));
}
