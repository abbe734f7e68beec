import { readFileSync } from 'node:fs';

const CLOCK_TICKS = 100;

/** Seconds of CPU that a process has used, with its children, living or reaped. Linux only. */
function cpuOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  const own = fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / CLOCK_TICKS;
  return children.reduce((sum, child) => sum + cpuOf(Number(child)), own);
}

/** Every process that takes part descends from this one. If one ends during the count, the count starts again. */
function totalCpu(attemptsLeft = 5): number {
  try {
    return cpuOf(process.pid);
  } catch (error) {
    if (attemptsLeft === 0) throw error;
    return totalCpu(attemptsLeft - 1);
  }
}

export async function timed(work: () => unknown): Promise<{ wall: number; cpu: number }> {
  const [startedAt, before] = [performance.now(), totalCpu()];
  await work();
  return { wall: (performance.now() - startedAt) / 1000, cpu: totalCpu() - before };
}
