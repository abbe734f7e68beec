import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { didYouMean, feedSchema, isRefusal, NotFound, Refusal, type Feed } from '@leadline/domain';
import { checkStrategy, strategySchema, type Strategy, type StrategyEntry } from '@leadline/strategy';
import { checkSchedule } from './feed-schedule';
import { readYaml } from './yaml-file';

type Kind = 'feeds' | 'strategies';
/** The paths that have each name. */
type Files = Map<string, string[]>;

/** Where feeds and strategies come from: a folder, or the latest version that was applied. */
export abstract class WorkspaceSource {
  abstract readonly trusted: boolean;
  abstract feedNames(): Promise<string[]>;
  abstract feed(name: string): Promise<Feed>;
  abstract strategy(name: string): Promise<Strategy>;
  abstract strategies(): Promise<StrategyEntry[]>;
  abstract withFiles<Result>(work: (workspace: Workspace) => Promise<Result>): Promise<Result>;
}

/** A folder of `feeds/*.yaml`, `strategies/*.yaml` and `data/`. Files are read afresh each time. */
export class Workspace implements WorkspaceSource {
  /** One that came through the API is not trusted with other files, variables or code. */
  constructor(
    readonly folder: string,
    readonly trusted = true,
  ) {}

  get exists(): boolean {
    return existsSync(join(this.folder, 'feeds')) || existsSync(join(this.folder, 'strategies'));
  }

  assertExists(): void {
    if (!this.exists)
      throw new Refusal(
        `${this.folder} is not a workspace: it has no feeds or strategies folder. Choose one with -C, or make one with \`leadline init DIR\``,
      );
  }

  /** For work that reads the data files, or needs one version throughout. */
  withFiles<Result>(work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    return work(this);
  }

  async feedNames(): Promise<string[]> {
    return [...(await this.files('feeds')).keys()];
  }

  async feed(name: string): Promise<Feed> {
    const file = this.findFile('feeds', await this.files('feeds'), name);
    return readYaml(this.folder, file, feedSchema, checkSchedule);
  }

  async strategy(name: string): Promise<Strategy> {
    return this.strategyAmong(await this.files('strategies'), name);
  }

  /** A broken file is listed with its error, and hides no other. */
  async strategies(): Promise<StrategyEntry[]> {
    const files = await this.files('strategies');
    const readEntry = async (name: string): Promise<StrategyEntry> => {
      try {
        return { name, definition: await this.strategyAmong(files, name) };
      } catch (error) {
        if (isRefusal(error)) return { name, error: error.message };
        throw error;
      }
    };
    return Promise.all([...files.keys()].map(readEntry));
  }

  private async strategyAmong(files: Files, name: string): Promise<Strategy> {
    const file = this.findFile('strategies', files, name);
    return { name, ...(await readYaml(this.folder, file, strategySchema, checkStrategy)) };
  }

  private get emptiness(): string {
    return this.trusted ? 'none' : 'none. `leadline apply` sends a workspace to the cluster';
  }

  private async files(kind: Kind): Promise<Files> {
    const folder = join(this.folder, kind);
    const files: Files = new Map();
    for (const file of existsSync(folder) ? (await readdir(folder)).sort() : []) {
      if (!/^[^.].*\.ya?ml$/i.test(file)) continue;
      const { name } = parse(file);
      files.set(name, [...(files.get(name) ?? []), `${kind}/${file}`]);
    }
    return files;
  }

  private findFile(kind: Kind, files: Files, name: string): string {
    const found = files.get(name);
    if (!found)
      throw new NotFound(
        `There is no ${kind}/${name}.yaml.${didYouMean(name, files.keys()) || ` The workspace has: ${[...files.keys()].join(', ') || this.emptiness}`}`,
      );
    if (found.length > 1) throw new Refusal(`${found.join(' and ')} have the same name. Remove one`);
    return found[0];
  }
}
