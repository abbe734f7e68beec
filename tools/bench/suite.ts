/** What each file in `suites/` exports by default: a table, measured when it is called. */
export type Suite = () => Promise<{ title: string; head: string[]; rows: string[][] }>;

/** Milliseconds of CPU time that one call takes: the fastest of several, since noise only ever adds. */
export function cpuMilliseconds(work: () => unknown, repeats = 5): number {
  let fastest = Infinity;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    fastest = Math.min(fastest, (user + system) / 1000);
  }
  return fastest;
}

export const range = (length: number): number[] => [...Array(length).keys()];
export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
