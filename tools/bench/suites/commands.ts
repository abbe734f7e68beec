import { cpSync, existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { formatDay, parseDay, seededRandom, type Backtest, type Signal } from '@leadline/domain';
import { dateOnOrAfter } from '@leadline/strategy';
import { printed, sharedPath, TestWorkspace } from '@leadline/testing';
import { datesBetween } from '#root/libs/core/strategy/src/schedule.js';
import type { Suite } from '../suite';
import { timeCommand, type Timed, type Timing } from '../timed-command';

const MACRO = sharedPath('data/latest');
/** These read series that the example does not ship. */
const NEED_MACRO = ['freight-recession', 'freight-industry', 'freight-supply'];
const DAILY_FEEDS = { 'capesize-ffa': 'data/freight', 'index-ranking': 'data/markets' };

const rows: string[][] = [];

function note(name: string, { wall, cpu, megabytes }: Timing, target?: number): void {
  const seconds = (value?: number): string => value?.toFixed(value < 10 ? 2 : 1) ?? '';
  rows.push([name, String(target ?? ''), seconds(wall), seconds(cpu), megabytes?.toFixed(0) ?? '']);
}

async function time(workspace: TestWorkspace, line: string, target?: number, label = `\`${line}\``): Promise<Timed> {
  const timed = await timeCommand(workspace, [...line.split(' '), '--json']);
  note(label, timed, target);
  return timed;
}

function pricesCsv(assets: number, days: number): string {
  const random = seededRandom(1);
  const last = parseDay('2024-11-29');
  const prices = new Array<number>(assets).fill(100);
  const lines = datesBetween('day', last - 2 * days, last)
    .slice(-days)
    .map((day) => [formatDay(day), ...prices.map((_, at) => (prices[at] *= 1 + random.normal() / 100).toPrecision(6))]);
  return [['date', ...prices.map((_, at) => `S${at}`)], ...lines].join('\n');
}

async function smallFile(workspace: TestWorkspace): Promise<void> {
  workspace.write({ 'small.csv': pricesCsv(4, 500) });
  for (const [line, target] of Object.entries({ '--help': 0.15, 'preview small.csv': 0.4, 'regimes small.csv': 0.4 })) {
    const runs = [];
    for (let repeat = 0; repeat < 3; repeat++) runs.push(await timeCommand(workspace, line.split(' ')));
    note(`\`${line}\``, runs.sort((a, b) => a.wall - b.wall)[1], target);
  }
}

async function demo(workspace: TestWorkspace): Promise<void> {
  const timed = await timeCommand(workspace, ['demo', '--no-serve']);
  note('`demo`, until its first signal', { wall: timed.firstOutput }, 15);
  note('`demo --no-serve`', timed, 90);
}

async function demoLink(workspace: TestWorkspace): Promise<void> {
  const startedAt = performance.now();
  await printed(workspace.spawn(['demo', '--port', '0']), /#key=/);
  note('`demo`, until its dashboard opens', { wall: (performance.now() - startedAt) / 1000 }, 10);
}

/** The rows' CPU time and memory are the command's alone, without the server's. */
async function research(workspace: TestWorkspace, strategies: string[]): Promise<void> {
  await workspace.serve({ LEADLINE_CLOCK: '2022-10-28' });
  const questions = ['whatif us-recession --set PAYEMS=150000', 'whatif capesize-ffa --set CS_SPOT=12000'];
  // The first question starts the server's threads, and fits any model that is not in the cache.
  for (const line of questions) await workspace.json(...line.split(' '));
  for (const line of ['calendar', ...questions]) await time(workspace, line, 1, `\`${line}\`, through a server`);
  await time(workspace, `compare ${strategies.join(' ')}`, 1, '`compare` of every strategy, through a server');
}

/** Takes the last line off each of a folder's files, and gives the files as they were. */
function holdBackLastLines(workspace: TestWorkspace, folder: string): Record<string, string> {
  const paths = readdirSync(join(workspace.folder, folder)).map((name) => join(folder, name));
  const files = Object.fromEntries(paths.map((path) => [path, workspace.read(path)]));
  for (const path of paths) workspace.edit(path, /[^\n]+\n?$/, '');
  return files;
}

async function newDay(workspace: TestWorkspace, strategy: string, { stdout }: Timed, label: string): Promise<Signal> {
  const last = (JSON.parse(stdout) as Backtest).decisions.at(-1)?.asOf ?? '';
  const asOf = formatDay(dateOnOrAfter('day', parseDay(last) + 1));
  const timed = await time(workspace, `run ${strategy} --as-of ${asOf}`, 3, label);
  return (JSON.parse(timed.stdout) as { signals: Signal[] }).signals[0];
}

async function example(workspace: TestWorkspace): Promise<void> {
  await workspace.json('init', workspace.folder);
  if (existsSync(MACRO)) workspace.copy(MACRO, 'data/macro');
  if (process.env.LEADLINE_BENCH_DATA) cpSync(process.env.LEADLINE_BENCH_DATA, workspace.folder, { recursive: true });
  const held = Object.entries(DAILY_FEEDS).map(
    ([name, folder]) => [name, holdBackLastLines(workspace, folder)] as const,
  );

  if (existsSync(MACRO))
    await time(workspace, 'backtest freight-recession', 10, '`backtest freight-recession`, with the first load');
  else await time(workspace, 'ingest', undefined, '`ingest`, the first time');
  const backtests: Record<string, Timed> = {};
  for (const name of readdirSync(join(workspace.folder, 'strategies')).map((file) => basename(file, '.yaml'))) {
    if (name === 'freight-recession' || (NEED_MACRO.includes(name) && !existsSync(MACRO))) continue;
    backtests[name] = await time(workspace, `backtest ${name}`, name === 'capesize-spot' ? 5 : 60);
  }
  workspace.edit('strategies/capesize-spot.yaml', 'type: estimate', 'type: estimate, from: 1.01 * ridge');
  await time(workspace, 'backtest capesize-spot', 3, '`backtest capesize-spot`, after an edit to its signal');

  const signals = [];
  for (const [name, files] of held)
    signals.push(await newDay(workspace.write(files), name, backtests[name], `\`run ${name}\`, for one new day`));
  await newDay(workspace, 'capesize-spot', backtests['capesize-spot'], '`run capesize-spot`, for one new day');
  await time(workspace, 'replicate index-ranking --study-only', 15);
  await time(workspace, 'replicate capesize-ffa', 300, '`replicate capesize-ffa`, searching at each refit');
  await time(workspace, 'signals', 1.5);
  for (const line of ['series', 'series CS_SPOT', 'audit capesize-ffa', 'export capesize-ffa'])
    await time(workspace, line);
  for (const command of ['explain', 'replay'])
    await time(
      workspace,
      `${command} ${signals[0].id}`,
      undefined,
      `\`${command}\`, of a ${signals[0].strategy} signal`,
    );
  await research(workspace, Object.keys(backtests));
}

async function ninetyAssets(workspace: TestWorkspace): Promise<void> {
  await workspace.json('init', workspace.folder);
  workspace
    .write({ 'data/wide.csv': pricesCsv(90, 2500), 'feeds/wide.yaml': 'source: file\npath: data/wide.csv\n' })
    .edit('strategies/index-ranking.yaml', 'feed: markets', 'feed: wide')
    .edit('strategies/index-ranking.yaml', '2008-01-01', '2023-01-01');
  await time(workspace, 'ingest wide', undefined, '`ingest` of 90 assets x 2,500 days');
  const backtest = await time(workspace, 'backtest index-ranking', undefined, '`backtest` of their ranking, two years');
  await newDay(workspace, 'index-ranking', backtest, '`run` of their ranking, for one new day');
}

const DAILY_REGIME = `
decide: { every: day, from: 2020-01-01 }
refit: { every: year }
features: { x: logdiff(S0), y: logdiff(S1) }
regime: { inputs: [x, y], states: [calm, wild] }
signal: { type: regime, state: wild }
`;

async function manyRows(workspace: TestWorkspace): Promise<void> {
  workspace.write({
    'data/long.csv': pricesCsv(2, 60_000),
    'feeds/long.yaml': 'source: file\npath: data/long.csv\n',
    'strategies/daily.yaml': DAILY_REGIME,
  });
  await time(workspace, 'ingest', undefined, '`ingest` of 2 series x 60,000 days');
  const backtest = await time(workspace, 'backtest daily', undefined, '`backtest` of their daily regime, five years');
  await newDay(workspace, 'daily', backtest, '`run` of their regime, for one new day');
}

const suite: Suite = async () => {
  for (const part of [smallFile, demoLink, demo, example, ninetyAssets, manyRows]) {
    const workspace = new TestWorkspace();
    await part(workspace).finally(() => workspace.remove());
  }
  return { title: 'Whole commands', head: ['Command', 'Target, s', 'Elapsed, s', 'CPU, s', 'Peak memory, MB'], rows };
};
export default suite;
