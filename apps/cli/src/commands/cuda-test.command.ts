import type { Command } from 'commander';
import { print, tableOf } from '../output';

export function cudaTest(program: Command): void {
  program
    .command('cuda-test')
    .description('check the CUDA engine against the CPU engine on this machine, and time both')
    .option('--allow-cpu', 'go on if TensorFlow finds no GPU')
    .action(async ({ allowCpu = false }: { allowCpu?: boolean }, command: Command) => {
      const { cudaEngine, selfTest } = await import('@leadline/neural');
      const engine = await cudaEngine({ allowCpu });
      const report = await selfTest(engine);
      const { device, isGpu } = engine;
      const verdict = `${report.passed ? 'Passed' : 'FAILED'} on ${device}, with a tolerance of ${report.tolerance}.`;
      print(command, { device, isGpu, ...report }, () =>
        [tableOf(report.agreement), `One update of 2x8 LSTMs\n${tableOf(report.timings)}`, verdict].join('\n\n'),
      );
      if (!report.passed) process.exitCode = 1;
    });
}
