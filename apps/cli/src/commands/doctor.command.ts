import { errorMessage, type Check } from '@leadline/domain';
import type { Command } from 'commander';
import { directSettings } from '../direct-settings';
import { print, table } from '../output';
import { withClient } from '../with-session';

export function doctor(program: Command): void {
  program
    .command('doctor')
    .description('check the database, its migrations, Redis, the workers of each queue and the GPU')
    .action(async (_: object, command: Command) => {
      const settings = await directSettings(command);
      const checks = settings?.cluster
        ? await (await import('@leadline/operations')).checkCluster(settings.cluster, settings)
        : await withClient(command, (client) => client.health.checks());
      if (settings?.cuda) checks.push(await checkOwnGpu(settings.cuda === 'cpu'));
      const ok = checks.every(({ status }) => status !== 'failed');
      print(command, { ok, checks }, () =>
        table(
          ['check', 'status', 'detail'],
          checks.map(({ name, status, detail }) => [name, status, detail]),
        ),
      );
      if (!ok) process.exitCode = 1;
    });
}

async function checkOwnGpu(allowCpu: boolean): Promise<Check> {
  const name = 'gpu on this machine';
  try {
    const { device, isGpu } = await (await import('@leadline/neural')).cudaEngine({ allowCpu });
    return { name, status: isGpu ? 'ok' : 'warning', detail: device };
  } catch (error) {
    return { name, status: 'failed', detail: errorMessage(error) };
  }
}
