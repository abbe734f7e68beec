import { ThreadPool, type JobResult, type Processor, type StageOptions, type Task } from '@leadline/pipeline';
import { Logger, Settings } from '@leadline/runtime';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { FitModelProcessor } from './fit-model.processor';

/** Trains networks on the CUDA engine, in a process that has LEADLINE_CUDA set. */
@Injectable()
export class CudaProcessor implements Processor<'fit-model-cuda'>, OnApplicationShutdown {
  /** TensorFlow owns the GPU from one thread. */
  private readonly thread = new ThreadPool(1);

  constructor(
    private readonly models: FitModelProcessor,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  /** Loads TensorFlow, and gives the options of the CUDA queue's worker. Without LEADLINE_CUDA, there is no such worker. */
  async start(): Promise<StageOptions | undefined> {
    if (!this.settings.cuda) return undefined;
    const device = await this.thread.run('startCuda', this.settings.cuda === 'cpu');
    this.logger.info({ device }, 'serving the CUDA queue');
    return { concurrency: 1, device };
  }

  process(task: Task<'fit-model-cuda'>): Promise<JobResult<'fit-model-cuda'>> {
    return this.models.process(task, this.thread);
  }

  onApplicationShutdown(): Promise<void> {
    return this.thread.close();
  }
}
