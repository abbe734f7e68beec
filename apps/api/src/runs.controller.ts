import {
  inScope,
  NotFound,
  Refusal,
  runRequestSchema,
  type KeyView,
  type Page,
  type RunQuery,
  type RunRequest,
  type RunView,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Body, Controller, Get, HttpCode, HttpStatus, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Replies } from './describe';
import { Allow, Caller, requireScope } from './key.guard';
import { pageSchema, runPageQuerySchema } from './paging';
import { runReply } from './schemas';

const runQuerySchema = runPageQuerySchema.extend({
  strategy: z.string().max(200).optional(),
  kind: z.enum(runRequestSchema.options.map(({ shape }) => shape.kind.value)).optional(),
});

/** Every operator may load the feeds, since `leadline run` begins with that. */
const isPlainIngest = (request: RunRequest): boolean =>
  request.kind === 'ingest' && !(request.restate || request.publish || request.upload || request.amend);

@Controller('v1/runs')
@Allow('operator')
export class RunsController {
  constructor(private readonly desk: StoreDesk) {}

  @Get()
  @Allow('reader')
  @Replies('Runs, newest first', pageSchema('runs', runReply))
  list(
    @Caller() key: KeyView,
    @Query({ schema: runQuerySchema }) { strategy, ...query }: RunQuery,
  ): Promise<Page<'runs', RunView>> {
    requireScope(key, strategy);
    return this.desk.runPage(query, strategy === undefined ? key.strategies : [strategy]);
  }

  @Post()
  @Replies('Starts a run', runReply, HttpStatus.CREATED)
  async start(@Caller() key: KeyView, @Body({ schema: runRequestSchema }) request: RunRequest): Promise<RunView> {
    if (key.strategies && !isPlainIngest(request)) requireScope(key, await this.strategyOf(request));
    return this.desk.as(key).startRun(request);
  }

  @Get(':id')
  @Allow('reader')
  @Replies('One run, with its result', runReply)
  async one(@Caller() key: KeyView, @Param('id') id: string): Promise<RunView> {
    const run = await this.desk.run(id);
    const isOperator = key.role === 'operator';
    if (!inScope(key.strategies, run.strategy) && !(isOperator && isPlainIngest(run.request)))
      throw new NotFound(`There is no run ${id}`);
    return run.request.kind === 'export' && !isOperator ? { ...run, result: null } : run;
  }

  @Post(':id/cancel')
  @HttpCode(HttpStatus.OK)
  @Replies('Stops a run', runReply)
  async cancel(@Caller() key: KeyView, @Param('id') id: string): Promise<RunView> {
    requireScope(key, (await this.one(key, id)).strategy);
    return this.desk.as(key).cancelRun(id);
  }

  @Post(':id/retry')
  @Replies('Starts a new run with the same request', runReply, HttpStatus.CREATED)
  async retry(@Caller() key: KeyView, @Param('id') id: string): Promise<RunView> {
    const { status, request } = await this.one(key, id);
    if (status === 'running') throw new Refusal(`Run ${id} is still running`);
    return this.start(key, request);
  }

  private async strategyOf(request: RunRequest): Promise<string | null> {
    if ('strategy' in request) return request.strategy;
    if ('signal' in request) return (await this.desk.signal(request.signal)).strategy;
    return 'backtest' in request ? (await this.desk.run(request.backtest)).strategy : null;
  }
}
