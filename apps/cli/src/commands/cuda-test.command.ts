import type { SelfTestReport } from '@leadline/neural';
import type { Command } from 'commander';
import { print, formatTable } from '../output';

/** The sizes of population to time. The largest ones would take a CPU minutes. */
const POPULATIONS = { gpu: [1, 9, 90, 256, 1024], cpu: [1, 9, 90] };

export function cudaTest(program: Command): void {
  program
    .command('cuda-test')
    .description('check the CUDA engine against the CPU engine, and find from how many networks the GPU pays')
    .option('--allow-cpu', 'go on if TensorFlow finds no GPU')
    .action(async ({ allowCpu = false }: { allowCpu?: boolean }, command: Command) => {
      const { cudaEngine, selfTest } = await import('@leadline/neural');
      const engine = await cudaEngine({ allowCpu });
      const { device, isGpu } = engine;
      const report = await selfTest(engine, POPULATIONS[isGpu ? 'gpu' : 'cpu']);
      print(command, { device, isGpu, ...report }, () =>
        [
          formatTable(report.agreement),
          `One update of 2x8 LSTMs, with compiling left out\n${formatTable(report.timings)}`,
          describePayoff(report, isGpu),
          `${report.passed ? 'Passed' : 'FAILED'} on ${device}, with a tolerance of ${report.tolerance}.`,
        ].join('\n\n'),
      );
      if (!report.passed) process.exitCode = 1;
    });
}

function describePayoff({ paysFrom, timings }: SelfTestReport, isGpu: boolean): string {
  const { oneThread, allThreads, threads } = paysFrom;
  const subject = isGpu ? 'The GPU' : 'Without a GPU, the CUDA engine';
  const against = (rival: string, least: number | null): string =>
    least === null
      ? `${subject} does not pay against ${rival} at any population up to ${timings.at(-1)?.members}.`
      : `${subject} pays against ${rival} from a population of about ${least}.`;
  const lines = [against('one CPU thread', oneThread)];
  if (threads > 1) lines.push(against(`this machine's ${threads} threads`, allThreads));
  return lines.join('\n');
}
