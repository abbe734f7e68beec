import { formatDay, Refusal } from '@leadline/domain';
import { Cache, RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { isSimulated, isUnfit } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';

/** Writes the last refit's models as files. */
@Injectable()
export class ExportProcessor implements Processor<'export'> {
  constructor(
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run }: Task<'export'>): Promise<JobResult<'export'>> {
    const { walk, segments } = await this.inputs.walkForward(run);
    const latest = segments[segments.length - 1];
    const refitOn = formatDay(latest.dates[0]);
    const exported = await this.pool.run('exportModels', walk.setup, await this.cache.loadFits(latest));
    if (isUnfit(exported)) throw new Refusal(`there is no model for ${refitOn}: ${exported.reason}`);
    const files = Object.fromEntries(
      [...exported.files].map(([path, bytes]) => [path, Buffer.from(bytes).toString('base64')]),
    );
    return { output: { refitOn, simulated: isSimulated(walk), files } };
  }
}
