import type { StrategyEntry } from '@leadline/domain';
import { StoreDesk } from '@leadline/pipeline';
import { Controller, Get } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
import { Allow } from './key.guard';

@Controller('v1/strategies')
@ApiBearerAuth()
@Allow('reader')
export class StrategiesController {
  constructor(private readonly desk: StoreDesk) {}

  @Get()
  async list(): Promise<{ strategies: StrategyEntry[] }> {
    return { strategies: await this.desk.strategies() };
  }
}
