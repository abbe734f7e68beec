import { cpuEngine } from '@leadline/neural';
import { STEP_JOBS } from '../neural-jobs';
import { timePeers, updateMilliseconds } from '../neural-timing';
import type { Suite } from '../suite';

const measure: Suite = async () => {
  const rows = [];
  for (const [name, member] of Object.entries(STEP_JOBS)) {
    const ours = await updateMilliseconds(cpuEngine(), [member]);
    const { torch, jax, compile } = timePeers(member);
    const micro = (milliseconds: number): string => (1000 * milliseconds).toFixed(1);
    const ratio = (theirs: number): string => `${(theirs / ours).toFixed(2)}x`;
    rows.push([name, micro(ours), micro(torch), ratio(torch), micro(jax), ratio(jax), (compile / 1000).toFixed(1)]);
  }
  return {
    title: 'Networks: microseconds of CPU time for one training step, on one thread',
    head: ['Network', 'Leadline', 'PyTorch', 'Speed-up', 'Jitted JAX', 'Speed-up', 'JAX compile (s)'],
    rows,
  };
};
export default measure;
