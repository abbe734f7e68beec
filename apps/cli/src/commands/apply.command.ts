import { resolve } from 'node:path';
import type { Application } from '@leadline/domain';
import type { Command } from 'commander';
import { workspaceFolder } from '../options';
import { print } from '../output';
import { withClient } from '../with-session';

function describe({ version, applied, changes }: Application): string {
  if (changes.length === 0) return `Nothing differs from version ${version}.`;
  const lines = changes.flatMap(({ path, change, difference }) => [
    `${change.padEnd(8)} ${path}`,
    ...(difference ? [difference.replace(/^/gm, '    ')] : []),
  ]);
  const outcome = applied
    ? `Applied version ${version}. \`leadline ingest\` loads its data, and \`leadline run\` publishes too.`
    : 'The workspace is valid. This was a dry run, so nothing was applied.';
  return [...lines, '', outcome].join('\n');
}

export function apply(program: Command): void {
  program
    .command('apply')
    .description("send the workspace's feeds, strategies and data files to a cluster")
    .option('--dry-run', 'check them and show the difference, and change nothing')
    .action(async ({ dryRun }: { dryRun?: boolean }, command: Command) => {
      const { packWorkspace, Workspace } = await import('@leadline/workspace');
      const workspace = new Workspace(resolve(workspaceFolder(command)));
      workspace.assertExists();
      const archive = await packWorkspace(workspace.folder);
      const application = await withClient(command, ({ upkeep }) => upkeep.apply(archive, dryRun));
      print(command, application, () => describe(application));
    });
}
