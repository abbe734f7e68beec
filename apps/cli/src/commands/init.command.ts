import { resolve } from 'node:path';
import type { Command } from 'commander';
import { globalOptions } from '../options';
import { print } from '../output';

export function init(program: Command): void {
  program
    .command('init')
    .description('write the example workspace')
    .argument('<dir>', 'a new or empty folder')
    .action(async (dir: string, _: object, command: Command) => {
      const workspace = resolve(globalOptions(command).workspace ?? '.', dir);
      await (await import('../example')).writeExample(workspace);
      print(
        command,
        { workspace },
        () =>
          `Wrote the example to ${workspace}. Next:\n  leadline -C ${dir} backtest us-recession\n  leadline -C ${dir} run --as-of 2022-09-30`,
      );
    });
}
