import {
  differencesBetween,
  formatDay,
  inScope,
  NotFound,
  pauseSchema,
  reasonSchema,
  type Backtest,
  type BacktestSummary,
  type KeyView,
  type Page,
  type PageQuery,
  type Pause,
  type StoredBacktest,
} from '@leadline/domain';
import { StoreDesk, type StrategyBoard } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import { todayOf } from '@leadline/runtime';
import { Body, Controller, Get, HttpCode, HttpStatus, Param, Post, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { csvReply, formatSchema, type Format } from './csv';
import { Replies } from './describe';
import { Allow, Caller, requireScope } from './key.guard';
import { pageOf, pageQuerySchema, pageSchema, runPageQuerySchema } from './paging';
import { backtestReply, backtestSummaryReply, boardReply } from './schemas';
import { strategyViews } from './strategy-view';

const backtestsQuerySchema = runPageQuerySchema.extend({ strategy: z.string().max(200).optional() });

@Controller('v1')
@Allow('reader')
export class StrategiesController {
  constructor(
    private readonly platform: Platform,
    private readonly desk: StoreDesk,
  ) {}

  @Get('strategies')
  @Replies("Each strategy's definition and state, and the server's date", boardReply)
  async list(@Caller() key: KeyView, @Query({ schema: pageQuerySchema }) query: PageQuery): Promise<StrategyBoard> {
    const { settings, store } = this.platform;
    const today = formatDay(todayOf(settings));
    const entries = (await this.desk.strategies()).filter(({ name }) => inScope(key.strategies, name));
    const { rows, next } = pageOf(entries, query, ({ name }) => name);
    const strategies = await strategyViews(store, rows, today);
    return { today, clockSet: settings.clock !== undefined, strategies, next };
  }

  @Get('strategies/:name/backtest')
  @Replies("The strategy's last finished full backtest. In CSV, its decisions", backtestReply)
  async backtest(
    @Caller() key: KeyView,
    @Param('name') name: string,
    @Query({ schema: formatSchema }) { format }: Format,
    @Res({ passthrough: true }) response: Response,
  ): Promise<StoredBacktest | string> {
    requireScope(key, name);
    const { runs, runHistory } = this.platform.store;
    const run = await runs.find((await runHistory.lastFullBacktest(name)) ?? '');
    if (!run?.finishedAt)
      throw new NotFound(`There is no full backtest of ${name}. \`leadline backtest ${name}\` makes one`);
    const [backtest] = (await runs.outputsOf(run)) as Backtest[];
    const { decisions, simulated } = backtest;
    if (format === 'csv')
      return csvReply(
        response,
        decisions.map((decision) => ({ ...decision, simulated })),
        ['asOf'],
      );
    const current = (await this.desk.strategies()).find((entry) => entry.name === name)?.definition;
    const outdated = differencesBetween(run.strategy, current).length > 0;
    return { ...backtest, run: run.id, finishedAt: run.finishedAt.toISOString(), outdated };
  }

  @Get('backtests')
  @Replies('The scores of finished backtests, newest first', pageSchema('backtests', backtestSummaryReply))
  backtests(
    @Caller() key: KeyView,
    @Query({ schema: backtestsQuerySchema }) { strategy, ...query }: PageQuery & { strategy?: string },
  ): Promise<Page<'backtests', BacktestSummary>> {
    requireScope(key, strategy);
    return this.platform.store.runHistory.backtests(query, strategy === undefined ? key.strategies : [strategy]);
  }

  @Post('strategies/:name/pause')
  @Allow('operator')
  @HttpCode(HttpStatus.OK)
  @Replies('Stops a strategy from publishing, and tells subscribers', pauseSchema)
  pause(
    @Caller() key: KeyView,
    @Param('name') name: string,
    @Body({ schema: reasonSchema }) { reason }: { reason: string },
  ): Promise<Pause> {
    requireScope(key, name);
    return this.desk.as(key).admin.pause(name, reason);
  }

  @Post('strategies/:name/resume')
  @Allow('operator')
  @HttpCode(HttpStatus.OK)
  @Replies('Ends a pause, and tells subscribers', z.object({ wasPaused: z.boolean() }))
  resume(@Caller() key: KeyView, @Param('name') name: string): Promise<{ wasPaused: boolean }> {
    requireScope(key, name);
    return this.desk.as(key).admin.resume(name);
  }
}
