import { Platform } from '@leadline/pipeline';
import { Controller, Get, ServiceUnavailableException } from '@nestjs/common';
import { Allow } from './key.guard';

@Controller()
export class HealthController {
  constructor(private readonly platform: Platform) {}

  @Get('healthz')
  @Allow('anyone')
  async health(): Promise<{ ok: true }> {
    await this.platform.store.ping().catch(() => {
      throw new ServiceUnavailableException('The database does not answer');
    });
    return { ok: true };
  }
}
