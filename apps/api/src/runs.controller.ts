import { runRequestSchema, type RunRequest, type RunView } from '@leadline/domain';
import { StoreDesk } from '@leadline/pipeline';
import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';

@Controller('v1/runs')
@ApiBearerAuth()
export class RunsController {
  constructor(private readonly desk: StoreDesk) {}

  @Get()
  async list(): Promise<{ runs: RunView[] }> {
    return { runs: await this.desk.runs() };
  }

  @Post()
  start(@Body({ schema: runRequestSchema }) request: RunRequest): Promise<RunView> {
    return this.desk.startRun(request);
  }

  @Get(':id')
  one(@Param('id') id: string): Promise<RunView> {
    return this.desk.run(id);
  }

  @Post(':id/cancel')
  cancel(@Param('id') id: string): Promise<RunView> {
    return this.desk.cancelRun(id);
  }
}
