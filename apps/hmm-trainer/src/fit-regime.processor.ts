import { Cache, RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';

/** Fits a regime model on each of a chunk's refit dates that has none in the cache. */
@Injectable()
export class FitRegimeProcessor implements Processor<'fit-regime'> {
  constructor(
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run, payload: chunk }: Task<'fit-regime'>): Promise<JobResult<'fit-regime'>> {
    const features = await this.inputs.features(run, chunk);
    const { regime, network } = features.setup.strategy;
    if (!regime) return {};
    const refits = await this.cache.fitsOf(chunk.segments);
    const unfitted = refits.filter((refit) => !refit.regime);
    const refitDates = unfitted.map(({ dates }) => dates[0]);
    const fits = await this.pool.run('fitRegimes', features.setup, regime, features, refitDates);
    await this.cache.regimes.put(unfitted.map((refit, at) => [refit.modelKey, (refit.regime = fits[at])]));
    if (!network) await this.inputs.storePredictions(features, refits);
    return {};
  }
}
