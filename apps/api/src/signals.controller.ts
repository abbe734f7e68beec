import {
  inScope,
  NotFound,
  reasonSchema,
  type Explanation,
  type KeyView,
  type Signal,
  type SignalPage,
  type SignalQuery,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import { Body, Controller, Get, HttpCode, HttpStatus, Param, Post, Query, Res } from '@nestjs/common';
import { ApiAcceptedResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import { csvReply, formatSchema, type Format } from './csv';
import { Replies } from './describe';
import { ExplanationService } from './explanation.service';
import { Allow, Caller, requireScope } from './key.guard';
import { pageQuerySchema, pageSchema } from './paging';
import { Recent } from './recent';
import { explanationReply, signalReply } from './schemas';

const filterSchema = formatSchema.extend({ strategy: z.string().max(200).optional() });
const listSchema = filterSchema.extend(pageQuerySchema.shape);
const COLUMNS = [
  'strategy',
  'asOf',
  'validUntil',
  'summary',
  'edge',
  'simulated',
  'id',
  'corrects',
  'retraction.reason',
];

@Controller('v1/signals')
@Allow('reader')
export class SignalsController {
  /** The busiest route, so its JSON is kept ready. */
  private readonly standing: Recent<{ signal: Signal; json: string }[]>;

  constructor(
    private readonly platform: Platform,
    private readonly desk: StoreDesk,
    private readonly explanations: ExplanationService,
  ) {
    this.standing = new Recent(platform.store, 'events', async () =>
      (await desk.latestSignals()).map((signal) => ({ signal, json: JSON.stringify(signal) })),
    );
  }

  @Get()
  @Replies('Published signals, the last published first', pageSchema('signals', signalReply))
  async list(
    @Caller() key: KeyView,
    @Query({ schema: listSchema }) query: SignalQuery & Format,
    @Res({ passthrough: true }) response: Response,
  ): Promise<SignalPage | string> {
    requireScope(key, query.strategy);
    const page = await this.platform.store.signals.page(query, key.strategies);
    return query.format === 'csv' ? csvReply(response, page.signals, COLUMNS, page.next) : page;
  }

  @Get('latest')
  @Replies(
    "Each strategy's signal with the latest decision date, unless it is retracted",
    z.object({ signals: z.array(signalReply) }),
  )
  async latest(
    @Caller() key: KeyView,
    @Query({ schema: filterSchema }) { strategy, format }: SignalQuery & Format,
    @Res() response: Response,
  ): Promise<void> {
    requireScope(key, strategy);
    const scope = strategy === undefined ? key.strategies : [strategy];
    const found = (await this.standing.get()).filter(({ signal }) => inScope(scope, signal.strategy));
    if (format === 'csv')
      response.send(
        csvReply(
          response,
          found.map(({ signal }) => signal),
          COLUMNS,
        ),
      );
    else
      response
        .setHeader('Content-Type', 'application/json; charset=utf-8')
        .end(`{"signals":[${found.map(({ json }) => json).join(',')}]}`);
  }

  @Get(':id')
  @Replies('One signal', signalReply)
  async one(@Caller() key: KeyView, @Param('id') id: string): Promise<Signal> {
    const signal = await this.desk.signal(id);
    if (!inScope(key.strategies, signal.strategy)) throw new NotFound(`There is no signal ${id}`);
    return signal;
  }

  @Get(':id/explanation')
  @Replies('What moved the signal since the decision before it', explanationReply)
  @ApiAcceptedResponse({
    description: 'It is being worked out: ask again',
    standardSchema: z.object({ run: z.string() }),
  })
  async explanation(
    @Caller() key: KeyView,
    @Param('id') id: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Explanation | { run: string }> {
    const { result, id: run } = await this.explanations.explain(await this.one(key, id));
    if (!result) response.status(HttpStatus.ACCEPTED).setHeader('Retry-After', 1);
    return result ?? { run };
  }

  @Post(':id/retract')
  @Allow('operator')
  @HttpCode(HttpStatus.OK)
  @Replies('Withdraws a signal, and tells subscribers', signalReply)
  async retract(
    @Caller() key: KeyView,
    @Param('id') id: string,
    @Body({ schema: reasonSchema }) { reason }: { reason: string },
  ): Promise<Signal> {
    await this.one(key, id);
    return this.desk.as(key).admin.retract(id, reason);
  }
}
