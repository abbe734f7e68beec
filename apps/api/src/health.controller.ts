import { Store } from '@leadline/store';
import { Controller, Get, ServiceUnavailableException } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { z } from 'zod';
import { Allow } from './key.guard';

@Controller()
export class HealthController {
  constructor(private readonly store: Store) {}

  @Get('healthz')
  @Allow('anyone')
  @ApiOperation({ summary: 'Whether the server can reach its database' })
  @ApiOkResponse({ description: 'It can', standardSchema: z.object({ ok: z.literal(true) }) })
  async health(): Promise<{ ok: true }> {
    await this.store.ping().catch(() => {
      throw new ServiceUnavailableException('The database does not answer');
    });
    return { ok: true };
  }
}
