import { Refusal, type KeyView } from '@leadline/domain';
import { keyCaller, narrowScope, parseRequest } from '@leadline/operations';
import { Controller, Get, Headers, Query, Res } from '@nestjs/common';
import { ApiBearerAuth, ApiHeader, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import { Allow, Caller } from '../key.guard';
import { StreamService } from './stream.service';

const querySchema = z.strictObject({
  strategy: z.string().max(200).optional(),
  after: z.string().optional().describe('Where to begin when there is no `Last-Event-ID`; 0 replays everything'),
});

@Controller('v1/stream')
@Allow('reader')
export class StreamController {
  constructor(private readonly streams: StreamService) {}

  @Get()
  @ApiBearerAuth()
  @ApiOperation({ summary: 'Server-sent events: signal, retraction, pause and resume' })
  @ApiHeader({ name: 'last-event-id', required: false, description: 'The id of the last event that was handled' })
  @ApiOkResponse({
    description: 'Each event has a rising `id`, and JSON as its `data`: for a `signal`, the signal',
    content: { 'text/event-stream': { schema: { type: 'string' } } },
  })
  stream(
    @Caller() key: KeyView,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Query({ schema: querySchema }) query: unknown,
    @Res() response: Response,
  ): Promise<void> {
    const { strategy, after } = parseRequest(querySchema, query);
    const scope = narrowScope(keyCaller(key), strategy);
    const position = lastEventId || after;
    if (position !== undefined && !/^\d{1,9}$/.test(position))
      throw new Refusal('`Last-Event-ID` and `after` take the id of an event in the stream, which is a whole number');
    return this.streams.open(response, scope, position === undefined ? undefined : Number(position));
  }
}
