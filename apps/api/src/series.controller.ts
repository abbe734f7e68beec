import {
  dateSchema,
  NotFound,
  revisionSchema,
  type FeedView,
  type KeyView,
  type Page,
  type PageQuery,
  type Revision,
  type Scope,
  type SeriesSummary,
  type SeriesView,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { CatalogueService } from './catalogue.service';
import { csvReply, formatSchema, type Format } from './csv';
import { Replies } from './describe';
import { Allow, Caller } from './key.guard';
import { pageOf, pageQuerySchema, pageSchema } from './paging';
import { feedReply, seriesReply, seriesSummaryReply } from './schemas';

const seriesQuerySchema = pageQuerySchema.extend({
  ...formatSchema.shape,
  asOf: dateSchema.optional().describe("By default, the server's today"),
});

@Controller('v1')
@Allow('reader')
export class SeriesController {
  constructor(
    private readonly desk: StoreDesk,
    private readonly catalogue: CatalogueService,
  ) {}

  @Get('series')
  @Replies('The stored series', pageSchema('series', seriesSummaryReply))
  async list(
    @Caller() key: KeyView,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<'series', SeriesSummary>> {
    const { rows, next } = pageOf(await this.catalogue.series(key.strategies), query, ({ name }) => name);
    return { series: rows, next };
  }

  @Get('series/:name')
  @Replies('A series as it was known on a date, oldest period first', seriesReply)
  async one(
    @Caller() { strategies }: KeyView,
    @Param('name') name: string,
    @Query({ schema: seriesQuerySchema }) query: PageQuery & Format & { asOf?: string },
    @Res({ passthrough: true }) response: Response,
  ): Promise<(SeriesView & { next: string | null }) | string> {
    await this.requireVisible(strategies, name);
    const view = await this.desk.series(name, query.asOf);
    const { rows, next } = pageOf(view.observations, query, ({ period }) => period);
    if (query.format !== 'csv') return { ...view, observations: rows, next };
    return csvReply(
      response,
      rows.map((row) => ({ ...row, simulated: view.simulated })),
      ['period', 'value'],
      next,
    );
  }

  @Get('series/:name/revisions')
  @Replies('Every release of each period up to a date, oldest first', pageSchema('revisions', revisionSchema))
  async revisions(
    @Caller() { strategies }: KeyView,
    @Param('name') name: string,
    @Query({ schema: seriesQuerySchema }) query: PageQuery & Format & { asOf?: string },
    @Res({ passthrough: true }) response: Response,
  ): Promise<Page<'revisions', Revision> | string> {
    await this.requireVisible(strategies, name);
    const all = await this.desk.ledger.revisions(name, query.asOf);
    const { rows, next } = pageOf(all, query, ({ period, releasedOn }) => `${period}.${releasedOn}`);
    return query.format === 'csv'
      ? csvReply(response, rows, ['period', 'releasedOn', 'value'], next)
      : { revisions: rows, next };
  }

  @Get('feeds')
  @Replies("The workspace's feeds", pageSchema('feeds', feedReply))
  async feeds(
    @Caller() key: KeyView,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<'feeds', FeedView>> {
    const { rows, next } = pageOf(await this.catalogue.feeds(key.strategies), query, ({ name }) => name);
    return { feeds: rows, next };
  }

  private async requireVisible(scope: Scope, name: string): Promise<void> {
    if (scope && !(await this.catalogue.series(scope)).some((series) => series.name === name))
      throw new NotFound(`This key's strategies read no series ${name}`);
  }
}
