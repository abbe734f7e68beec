import { checkSchema, queueBoardSchema, type Check, type QueueBoard } from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import { Controller, Get, ServiceUnavailableException } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { z } from 'zod';
import { Replies } from './describe';
import { Allow } from './key.guard';

@Controller()
export class HealthController {
  constructor(
    private readonly platform: Platform,
    private readonly desk: StoreDesk,
  ) {}

  @Get('healthz')
  @Allow('anyone')
  @ApiOperation({ summary: 'Whether the server can reach its database' })
  @ApiOkResponse({ description: 'It can', standardSchema: z.object({ ok: z.literal(true) }) })
  async health(): Promise<{ ok: true }> {
    await this.platform.store.ping().catch(() => {
      throw new ServiceUnavailableException('The database does not answer');
    });
    return { ok: true };
  }

  @Get('v1/queues')
  @Replies("Each stage's queue, its workers, and the open tasks", queueBoardSchema)
  queues(): Promise<QueueBoard> {
    return this.desk.health.queues();
  }

  @Get('v1/checks')
  @Replies('What `leadline doctor` checks', z.object({ checks: z.array(checkSchema) }))
  async checks(): Promise<{ checks: Check[] }> {
    return { checks: await this.desk.health.checks() };
  }
}
