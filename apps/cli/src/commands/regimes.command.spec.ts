import { firstDayOf, formatDay, seededRandom } from '@leadline/domain';
import { filter, fitHmm, smooth, viterbi } from '@leadline/hmm';
import { TestWorkspace } from '@leadline/testing';
import { afterAll, describe, expect, it } from 'vitest';
import type { Row, Summary } from '../regimes/analyse';

const random = seededRandom(1);
/** Twenty years, of which every fourth is a slump. */
const months = Array.from({ length: 240 }, (_, month) => {
  const slump = Math.floor(month / 12) % 4 === 3;
  const [output, jobs] = [0, 1].map(() => Number(((slump ? -6 : 1) + random.normal()).toFixed(4)));
  return { period: formatDay(firstDayOf(2000 * 12 + month, 'monthly')), slump, output, jobs };
});

function csv(head: string, cells: (month: (typeof months)[number], index: number) => unknown[] | undefined) {
  const lines = months.flatMap((month, index) => {
    const row = cells(month, index);
    return row ? [[month.period, ...row].join()] : [];
  });
  return [`date,${head}`, ...lines].join('\n');
}

const workspace = new TestWorkspace().write({
  'macro.csv': csv('output,jobs', ({ output, jobs }) => [output, jobs]),
  'gaps.csv': csv('output,jobs', ({ output, jobs }, index) =>
    index === 5 ? undefined : [output, index > 237 ? '' : jobs],
  ),
  'grades.csv': csv('grade', ({ output }) => [output < -2 ? -1 : output < 1 ? 2 : 5]),
  'odd.csv': csv('level,flat,stuck', ({ output, slump }, index) => [index + output, 7, slump ? 0 : output]),
  'days.csv': ['date,x', ...months.slice(0, 12).map(({ output }, day) => `${day + 1}/02/2020,${output}`)].join('\n'),
});
afterAll(() => workspace.remove());

async function regimes(command: string) {
  return (await workspace.json('regimes', ...command.split(' '))) as Summary & { rows: Row[] };
}

function run(command: string) {
  return workspace.run('regimes', ...command.split(' '));
}

describe('leadline regimes', () => {
  it("prints the library's fit, in the contract's shape", async () => {
    const printed = await regimes('macro.csv --states 2 --covariance tied --restarts 3 --seed 4');
    const data = {
      values: Float64Array.from(months.flatMap(({ output, jobs }) => [output, jobs])),
      rows: 240,
      columns: 2,
    };
    const { model, logLikelihood, iterations } = fitHmm(data, { states: 2, covariance: 'tied', restarts: 3, seed: 4 });
    expect(printed).toMatchObject({ logLikelihood, iterations, status: 'converged', transitions: model.transitions });
    expect(printed.states.map(({ name }) => name)).toEqual(['low', 'high']);
    expect(printed.rows.map(({ period }) => period)).toEqual(months.map(({ period }) => period));
    expect(printed.rows.flatMap(({ filtered }) => filtered)).toEqual([...filter(model, data).probabilities]);
    expect(printed.rows.flatMap(({ smoothed }) => smoothed)).toEqual([...smooth(model, data)]);
    expect(printed.rows.map((row) => row.viterbi)).toEqual([...viterbi(model, data)]);
    expect(printed.forecast.map(({ period }) => period)).toEqual(['2020-01-01', '2020-02-01', '2020-03-01']);
  });

  it.each([
    ['gaps.csv --emission student-t', 'student-t'],
    ['gaps.csv --columns output --order 1', 'autoregression'],
    ['gaps.csv --drift --order 1', 'factor'],
  ])('dates the slumps from %s, with a row for the absent month', async (command, kind) => {
    const { model, rows } = await regimes(command);
    expect(model.kind).toBe(kind);
    expect(rows.map((row) => row.viterbi === 0)).toEqual(months.map(({ slump }) => slump));
  });

  it('takes any whole numbers as categories', async () => {
    const { symbols, states } = await regimes('grades.csv --emission categorical');
    expect(symbols).toEqual([-1, 2, 5]);
    expect(states[0].means[0]).toBeCloseTo(-1, 0);
  });

  it('runs every iteration at tolerance 0', async () => {
    expect(await regimes('macro.csv --tolerance 0 --max-iterations 25')).toMatchObject({
      iterations: 25,
      status: 'out-of-iterations',
    });
  });

  it('shows the answer first, then the comparison, states, rows and forecast', async () => {
    const { stdout } = await run('macro.csv --compare 1,2,3 --last 2 --forecast 1');
    expect(stdout).toMatch(/^At 2019-12-01: low \(100.0%\), in hindsight since 2019-01-01\.\nA 2-state/);
    expect(stdout).toMatch(/beats 1 in \d+ rows[^]*output mean[^]*\n2019-11-01 [^]*forecast.*\n2020-01-01 .*\n$/);
  });

  it('warns of a trend and of a degenerate fit', async () => {
    expect((await run('odd.csv --columns level --json')).stderr).toContain('"level" looks non-stationary');
    const { stdout, stderr } = await run('odd.csv --columns stuck');
    expect(stdout).toMatch(/^DEGENERATE FIT/);
    expect(stderr).toContain('collapsed in "stuck"');
  });

  it('reads ambiguous dates as it is told', async () => {
    const { rows } = await regimes('days.csv --date-order dmy');
    expect(rows[1].period).toBe('2020-02-02');
  });

  it.each([
    ['odd.csv', 'odd.csv: The values of "flat" are constant'],
    ['macro.csv --columns outptu', 'Did you mean "output"?'],
    ['macro.csv --states 30', 'Too few observations'],
    ['macro.csv --columns jobs --emission categorical', 'categories must be whole numbers'],
    ['macro.csv --tolerance soon', 'Expected a number'],
    ['days.csv', '--date-order=dmy'],
    ['absent.csv', 'absent.csv'],
  ])('refuses %s', async (command, cause) => {
    const { status, stdout, stderr } = await run(`${command} --json`);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toContain(cause);
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});
