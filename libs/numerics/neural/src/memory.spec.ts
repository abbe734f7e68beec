import { expect, it, onTestFinished, vi } from 'vitest';
import { checkPopulationFits, cpuEngine, syntheticMember, trainPopulation, TYPICAL_NETWORKS, type Body } from './index';

const member = (body: Body) => syntheticMember({ ...TYPICAL_NETWORKS.perceptron, body }, 8);
const deep = member({ type: 'perceptron', hidden: Array(8).fill(512) });

it("refuses a population whose weights pass their share of the container's memory, before training any", async () => {
  const limit = vi.spyOn(process, 'constrainedMemory').mockReturnValue(2 ** 31);
  onTestFinished(() => limit.mockRestore());
  const onEpoch = vi.fn();
  await expect(trainPopulation(cpuEngine(), Array(1000).fill(deep), { onEpoch })).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringContaining('these 1000 networks need 6.9 GiB of memory, and the limit is 256 MiB'),
  });
  expect(onEpoch).not.toHaveBeenCalled();
});

it("keeps to a caller's lower limit", () => {
  expect(() => checkPopulationFits([deep], 2 ** 23)).not.toThrow();
  expect(() => checkPopulationFits([deep, deep], 2 ** 23)).toThrow('need 15 MiB of memory, and the limit is 8 MiB');
});

it('refuses a member that the CPU engine cannot hold, before training those ahead of it', async () => {
  const long = member({ type: 'lstm', hidden: Array(8).fill(200), steps: 2000 });
  const onEpoch = vi.fn();
  await expect(trainPopulation(cpuEngine(), [deep, long], { onEpoch })).rejects.toThrow('One network and its samples');
  expect(onEpoch).not.toHaveBeenCalled();
});
