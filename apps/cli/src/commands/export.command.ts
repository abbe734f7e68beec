import { existsSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { Refusal } from '@leadline/domain';
import type { Command } from 'commander';
import { date } from '../options';
import { print } from '../output';
import { withRunner } from '../with-session';

export function exportModel(program: Command): void {
  program
    .command('export')
    .description("write a strategy's fitted models, with its networks as TensorFlow.js loads them")
    .argument('<strategy>')
    .argument('[dir]', 'a new or empty folder (default: STRATEGY-model)')
    .option('--as-of <date>', 'the models in force on this date (default: the last)', date)
    .action(async (strategy: string, dir: string | undefined, { asOf }: { asOf?: string }, command: Command) => {
      const folder = resolve(dir ?? `${strategy}-model`);
      if (existsSync(folder) && (await readdir(folder)).length > 0)
        throw new Refusal(`${folder} is not empty. Choose a new folder`);
      const { files, refitOn, simulated } = await withRunner(command, async (runner) => {
        await runner.ingest();
        return runner.result({ kind: 'export', strategy, asOf });
      });
      for (const [name, base64] of Object.entries(files)) {
        const path = join(folder, name);
        if (!path.startsWith(folder + sep)) throw new Refusal(`The server named a file outside the folder: ${name}`);
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, Buffer.from(base64, 'base64'));
      }
      print(
        command,
        { folder, refitOn, simulated, files: Object.keys(files) },
        () => `Wrote the models of ${refitOn}${simulated ? ', trained on SIMULATED DATA,' : ''} to ${folder}`,
      );
    });
}
