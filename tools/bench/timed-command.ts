import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { TestWorkspace } from '@leadline/testing';

export interface Timing {
  /** Seconds, like `cpu`. */
  wall: number;
  cpu?: number;
  megabytes?: number;
}

export interface Timed extends Timing {
  stdout: string;
  /** Seconds until the first output. */
  firstOutput: number;
}

/** Threads load this too, and the usage is the whole process's, so the last line counts. */
const REPORT_USAGE = `process.on('exit', () => console.error('\\n' + JSON.stringify(process.resourceUsage())))`;

/** One whole `leadline` process, which must succeed. */
export async function timeCommand(workspace: TestWorkspace, args: string[]): Promise<Timed> {
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  const child = workspace.spawn(args, {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`,
  });
  let [stdout, firstOutput] = ['', Infinity];
  child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
    firstOutput = Math.min(firstOutput, elapsed());
    stdout += chunk;
  });
  const [stderr] = await Promise.all([text(child.stderr as NodeJS.ReadableStream), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`leadline ${args.join(' ')} failed:\n${stderr}`);
  const usage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  return {
    wall: elapsed(),
    cpu: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: usage.maxRSS / 1024,
    stdout,
    firstOutput,
  };
}
