import { signalSchema, type Signal, type SignalPage, type SignalQuery } from '@leadline/domain';
import { StoreDesk } from '@leadline/pipeline';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiBearerAuth, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { z } from 'zod';
import { Allow } from './key.guard';

const filterSchema = z.object({ strategy: z.string().max(200).optional() });
const pageSchema = filterSchema.extend({
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  cursor: z.string().optional(),
});
const listSchema = z.object({ signals: z.array(signalSchema) });

@Controller('v1/signals')
@ApiBearerAuth()
@Allow('reader')
export class SignalsController {
  constructor(private readonly desk: StoreDesk) {}

  @Get()
  @ApiOperation({ summary: 'Published signals, newest first' })
  @ApiOkResponse({ standardSchema: listSchema.extend({ next: z.string().nullable() }) })
  list(@Query({ schema: pageSchema }) query: SignalQuery): Promise<SignalPage> {
    return this.desk.signals(query);
  }

  @Get('latest')
  @ApiOperation({ summary: "Each strategy's signal with the latest decision date" })
  @ApiOkResponse({ standardSchema: listSchema })
  async latest(@Query({ schema: filterSchema }) { strategy }: SignalQuery): Promise<{ signals: Signal[] }> {
    return { signals: await this.desk.latestSignals(strategy) };
  }

  @Get(':id')
  @ApiOkResponse({ standardSchema: signalSchema })
  one(@Param('id') id: string): Promise<Signal> {
    return this.desk.signal(id);
  }
}
