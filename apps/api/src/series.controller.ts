import { dateSchema, type SeriesSummary, type SeriesView } from '@leadline/domain';
import { StoreDesk } from '@leadline/pipeline';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
import { z } from 'zod';
import { Allow } from './key.guard';

@Controller('v1/series')
@ApiBearerAuth()
@Allow('reader')
export class SeriesController {
  constructor(private readonly desk: StoreDesk) {}

  @Get()
  async list(): Promise<{ series: SeriesSummary[] }> {
    return { series: await this.desk.listSeries() };
  }

  @Get(':name')
  one(
    @Param('name') name: string,
    @Query({ schema: z.object({ asOf: dateSchema.optional() }) }) { asOf }: { asOf?: string },
  ): Promise<SeriesView> {
    return this.desk.series(name, asOf);
  }
}
