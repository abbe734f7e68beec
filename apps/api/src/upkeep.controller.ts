import { pipeline } from 'node:stream/promises';
import {
  applicationSchema,
  pruneRequestSchema,
  pruningSchema,
  Refusal,
  type Application,
  type KeyView,
  type PruneRequest,
  type Pruning,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import { ARCHIVE_LIMITS } from '@leadline/workspace';
import { Body, Controller, Get, HttpCode, HttpStatus, Post, Put, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiProduces } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { Replies } from './describe';
import { Caller } from './key.guard';
import { rawBody } from './raw-body';

/** A backup holds a transaction open, so a reader that has stalled is dropped. */
const STALL_MILLISECONDS = 60_000;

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

  @Get('backup')
  @ApiProduces('application/gzip')
  @Replies("All that the store holds, with the webhooks' secrets", z.string().meta({ format: 'binary' }))
  async backup(@Caller() key: KeyView, @Res() response: Response): Promise<void> {
    const backup = await this.desk.as(key).upkeep.backup();
    response.type('application/gzip').setTimeout(STALL_MILLISECONDS);
    await pipeline(backup, response).catch((error: unknown) =>
      this.platform.logger.warn({ err: error }, 'a backup was not finished'),
    );
  }

  @Post('prune')
  @HttpCode(HttpStatus.OK)
  @Replies('Removes old runs, deliveries and cached work, and counts them', pruningSchema)
  prune(
    @Caller() key: KeyView,
    @Body({ schema: pruneRequestSchema.optional() }) request?: PruneRequest,
  ): Promise<Pruning> {
    return this.desk.as(key).upkeep.prune(request);
  }
}
