import { setTimeout } from 'node:timers/promises';
import { Refusal, type FeedReport, type KeyView, type RunView } from '@leadline/domain';
import { StoreDesk } from '@leadline/pipeline';
import { Controller, HttpStatus, Param, PayloadTooLargeException, Post, Query, Req, Res } from '@nestjs/common';
import { UnprocessableEntityException } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiResponse } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { Replies } from './describe';
import { Caller } from './key.guard';
import { runReply } from './schemas';

/** The JSON parser leaves these bodies alone, so none is read before its key has been checked. */
export const PUSH_PATH = /^\/v1\/feeds\/[^/]+\/push\/?(?:\?|$)/i;

const LIMIT_MEGABYTES = 32;
const WAIT_MILLISECONDS = 25_000;
const POLL_MILLISECONDS = 50;

const pushQuerySchema = z.strictObject({
  restate: z.stringbool().optional().describe("Start the feed's history anew from this file"),
});

async function bodyOf(request: Request): Promise<Buffer> {
  if (request.is('multipart'))
    throw new Refusal('Send the file itself as the body, as `curl --data-binary @FILE` does');
  const refuseAbove = (bytes: number): void => {
    if (bytes > LIMIT_MEGABYTES * 2 ** 20)
      throw new PayloadTooLargeException(`A push may hold ${LIMIT_MEGABYTES} MB at most. Gzip it, or split it`);
  };
  refuseAbove(Number(request.headers['content-length']));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    refuseAbove((size += chunk.length));
    chunks.push(chunk);
  }
  if (size === 0) throw new Refusal('The body is empty');
  return Buffer.concat(chunks);
}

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
    const upload = await this.desk.ledger.upload(feed, () => bodyOf(request));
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
