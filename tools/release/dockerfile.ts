// Follows a Dockerfile without Docker. This machine stands for every base image, and a folder for `/opt`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';

export interface Image {
  cwd: string;
  env: Record<string, string>;
  uid: number;
  entrypoint: string[];
  command: string[];
}

interface Stage {
  base: string;
  steps: [instruction: string, text: string][];
}

interface Options {
  /** The files to build from. */
  context: string;
  /** An empty folder. */
  root: string;
  /** What a base image brings, and the values of `ARG`s. */
  env: Record<string, string>;
}

function readStages(file: string): Map<string, Stage> {
  const stages = new Map<string, Stage>();
  let steps: Stage['steps'] = [];
  for (const [, instruction, text] of readFileSync(file, 'utf8').matchAll(/^([A-Z]+) (.*)$/gm)) {
    const [base, name] = text.split(' AS ');
    if (instruction === 'FROM') stages.set(name, { base, steps: (steps = []) });
    else steps.push([instruction, text]);
  }
  return stages;
}

export class Dockerfile {
  private readonly stages: Map<string, Stage>;
  /** Every stage is built at this one path, since programs record where their libraries are. */
  private readonly opt: string;
  private built?: string;

  constructor(
    file: string,
    private readonly options: Options,
  ) {
    this.stages = readStages(file);
    this.opt = join(options.root, 'opt');
  }

  /** The image lasts until the next build. */
  build(target: string): Image {
    const steps = this.stepsOf(target);
    for (const [, text] of steps) {
      const source = /^--from=(\S+)/.exec(text)?.[1] ?? '';
      if (this.stages.has(source) && source !== this.built && !existsSync(this.shelf(source))) this.build(source);
    }
    if (this.built) renameSync(this.opt, this.shelf(this.built));
    mkdirSync(this.opt);
    this.built = target;
    const image: Image = { cwd: this.opt, env: { ...this.options.env }, uid: 0, entrypoint: [], command: [] };
    for (const [instruction, text] of steps) {
      console.log(`[${target}] ${instruction} ${text}`);
      this.follow(image, instruction, text);
    }
    return image;
  }

  private stepsOf(name: string): Stage['steps'] {
    const stage = this.stages.get(name);
    return stage ? [...this.stepsOf(stage.base), ...stage.steps] : [];
  }

  private shelf(stage: string): string {
    return join(this.options.root, `stage-${stage}`);
  }

  private follow(image: Image, instruction: string, original: string): void {
    const text = original.replaceAll('/opt/', `${this.opt}/`);
    const [, name = '', value = ''] = /^(\w+)="?([^"]*)/.exec(text) ?? [];
    const actions: Partial<Record<string, () => unknown>> = {
      ARG: () => (image.env = { [name]: value, ...image.env }),
      ENV: () => (image.env[name] = value.replace('$PATH', image.env.PATH)),
      WORKDIR: () => mkdirSync((image.cwd = text), { recursive: true }),
      COPY: () => this.copy(image, original.split(' ').slice(0, -1), text.split(' ').at(-1) ?? ''),
      RUN: () => this.shell(image, text),
      USER: () => (image.uid = Number.parseInt(text, 10)),
      ENTRYPOINT: () => (image.entrypoint = JSON.parse(text) as string[]),
      CMD: () => (image.command = JSON.parse(text) as string[]),
      EXPOSE: () => undefined,
    };
    const action = actions[instruction];
    if (!action) throw new Error(`Cannot follow ${instruction}`);
    action();
  }

  private copy(image: Image, words: string[], target: string): void {
    const stage = /^--from=(.*)/.exec(words[0])?.[1];
    // A program from another image must be on this machine already.
    if (stage && !this.stages.has(stage)) return;
    const sources = stage
      ? words.slice(1).map((path) => path.replace('/opt', this.shelf(stage)))
      : words.map((path) => join(this.options.context, path));
    for (const source of sources) {
      const contents = `$([ -d ${source} ] && echo ${source}/. || echo ${source})`;
      this.shell(image, `mkdir -p ${target} && cp -a ${contents} ${target}`);
    }
  }

  private shell({ cwd, env }: Image, script: string): void {
    execFileSync('sh', ['-c', script], { cwd, env, stdio: ['ignore', 'ignore', 'inherit'] });
  }
}
