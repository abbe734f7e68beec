import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import {
  didYouMean,
  feedSchema,
  isRefusal,
  NotFound,
  Refusal,
  strategySchema,
  type Feed,
  type Strategy,
  type StrategyEntry,
} from '@leadline/domain';
import { checkStrategy } from '@leadline/strategy';
import { checkSchedule } from './feed-schedule';
import { readYaml } from './yaml-file';

type Kind = 'feeds' | 'strategies';

/** A folder of `feeds/*.yaml`, `strategies/*.yaml` and `data/`. Files are read afresh each time. */
export class Workspace {
  constructor(readonly folder: string) {}

  get exists(): boolean {
    return existsSync(join(this.folder, 'feeds')) || existsSync(join(this.folder, 'strategies'));
  }

  async feedNames(): Promise<string[]> {
    return [...(await this.files('feeds')).keys()];
  }

  async feed(name: string): Promise<Feed> {
    return readYaml(this.folder, await this.fileOf('feeds', name), feedSchema, checkSchedule);
  }

  async strategy(name: string): Promise<Strategy> {
    return {
      name,
      ...(await readYaml(this.folder, await this.fileOf('strategies', name), strategySchema, checkStrategy)),
    };
  }

  /** A broken file is listed with its error, and hides no other. */
  async strategies(): Promise<StrategyEntry[]> {
    const entryOf = async (name: string): Promise<StrategyEntry> => {
      try {
        return { name, definition: await this.strategy(name) };
      } catch (error) {
        if (isRefusal(error)) return { name, error: error.message };
        throw error;
      }
    };
    return Promise.all([...(await this.files('strategies')).keys()].map(entryOf));
  }

  private async files(kind: Kind): Promise<Map<string, string[]>> {
    const folder = join(this.folder, kind);
    const files = new Map<string, string[]>();
    for (const file of existsSync(folder) ? (await readdir(folder)).sort() : []) {
      if (!/^[^.].*\.ya?ml$/i.test(file)) continue;
      const { name } = parse(file);
      files.set(name, [...(files.get(name) ?? []), `${kind}/${file}`]);
    }
    return files;
  }

  private async fileOf(kind: Kind, name: string): Promise<string> {
    const files = await this.files(kind);
    const found = files.get(name);
    if (!found)
      throw new NotFound(
        `There is no ${kind}/${name}.yaml.${didYouMean(name, files.keys()) || ` The workspace has: ${[...files.keys()].join(', ') || 'none'}`}`,
      );
    if (found.length > 1) throw new Refusal(`${found.join(' and ')} have the same name. Remove one`);
    return found[0];
  }
}
