import { formatDay, Refusal } from '@leadline/domain';
import { Cache, RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { isSimulated, isUnfit } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';

/** Writes the last refit's network as TensorFlow.js files. */
@Injectable()
export class ExportProcessor implements Processor<'export'> {
  constructor(
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run }: Task<'export'>): Promise<JobResult<'export'>> {
    const { walk, segments } = await this.inputs.walkForward(run);
    const [{ network, dates }] = await this.cache.fitsOf(segments.slice(-1));
    if (!network) throw new Refusal('the strategy has no network to export');
    if (isUnfit(network)) throw new Refusal(`there is no network for ${formatDay(dates[0])}: ${network.reason}`);
    const exported = [...(await this.pool.run('exportNetwork', network))];
    const files = Object.fromEntries(exported.map(([path, bytes]) => [path, Buffer.from(bytes).toString('base64')]));
    return { output: { refitOn: formatDay(dates[0]), simulated: isSimulated(walk), files } };
  }
}
