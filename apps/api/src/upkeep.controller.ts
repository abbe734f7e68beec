import { applicationSchema, Refusal, type Application, type KeyView } from '@leadline/domain';
import { Platform, StoreDesk } from '@leadline/pipeline';
import { ARCHIVE_LIMITS } from '@leadline/workspace';
import { Controller, Put, Query, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { Request } from 'express';
import { z } from 'zod';
import { Replies } from './describe';
import { Caller } from './key.guard';
import { rawBody } from './raw-body';

const dryRunSchema = z.strictObject({ dryRun: z.stringbool().optional().describe('Say what would change, and stop') });
type DryRun = z.infer<typeof dryRunSchema>;

@Controller('v1')
export class UpkeepController {
  constructor(
    private readonly platform: Platform,
    private readonly desk: StoreDesk,
  ) {}

  @Put('workspace')
  @ApiConsumes('application/zip')
  @ApiBody({ description: 'A zip file of feeds/, strategies/ and data/', schema: { type: 'string', format: 'binary' } })
  @Replies("Checks a workspace, and makes it the cluster's next version", applicationSchema)
  async apply(
    @Caller() key: KeyView,
    @Query({ schema: dryRunSchema }) { dryRun }: DryRun,
    @Req() request: Request,
  ): Promise<Application> {
    const { bytes } = ARCHIVE_LIMITS;
    const archive = await rawBody(request, bytes, `A workspace may hold ${bytes / 2 ** 20} MB at most`);
    if (this.platform.workspace.trusted)
      throw new Refusal('This server reads a workspace folder of its own, so it would not use an applied one');
    return this.desk.as(key).upkeep.apply(archive, dryRun);
  }
}
