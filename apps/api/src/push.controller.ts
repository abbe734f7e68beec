import { setTimeout } from 'node:timers/promises';
import type { FeedReport, KeyView, RunView } from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Controller, HttpStatus, Param, Post, Query, Req, Res, UnprocessableEntityException } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiResponse } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { Replies } from './describe';
import { Caller } from './key.guard';
import { rawBody } from './raw-body';
import { runReply } from './schemas';

/** The JSON parser leaves these bodies alone, so none is read before its key has been checked. */
export const PUSH_PATH = /^\/v1\/feeds\/[^/]+\/push\/?(?:\?|$)/i;

const LIMIT_MEGABYTES = 32;
const WAIT_MILLISECONDS = 25_000;
const POLL_MILLISECONDS = 50;

const pushQuerySchema = z.strictObject({
  restate: z.stringbool().optional().describe("Start the feed's history anew from this file"),
});

@Controller('v1/feeds')
export class PushController {
  constructor(private readonly desk: StoreDesk) {}

  @Post(':name/push')
  @ApiConsumes('application/octet-stream')
  @ApiBody({ description: 'A file in any format that feeds read', schema: { type: 'string', format: 'binary' } })
  @Replies('Loads a file into a push feed, and gives the finished run', runReply)
  @ApiResponse({ status: HttpStatus.ACCEPTED, description: 'The run is still going', standardSchema: runReply })
  async push(
    @Caller() key: KeyView,
    @Param('name') feed: string,
    @Query({ schema: pushQuerySchema }) { restate }: z.infer<typeof pushQuerySchema>,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<RunView> {
    const upload = await this.desk.ledger.upload(feed, () =>
      rawBody(
        request,
        LIMIT_MEGABYTES * 2 ** 20,
        `A push may hold ${LIMIT_MEGABYTES} MB at most. Gzip it, or split it`,
      ),
    );
    let run = await this.desk.as(key).startRun({ kind: 'ingest', feed, restate, upload, publish: true });
    for (const end = Date.now() + WAIT_MILLISECONDS; run.status === 'running' && Date.now() < end;) {
      await setTimeout(POLL_MILLISECONDS);
      run = await this.desk.run(run.id);
    }
    const error = run.error ?? (run.result as { feeds: FeedReport[] } | null)?.feeds[0].error;
    if (error !== undefined) throw new UnprocessableEntityException(error);
    response.status(run.status === 'running' ? HttpStatus.ACCEPTED : HttpStatus.OK);
    return run;
  }
}
