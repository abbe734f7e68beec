import {
  batchSchema,
  feedStatusSchema,
  ledgerIdSchema,
  quarantineEntrySchema,
  type Amendment,
  type BatchView,
  type FeedStatus,
  type KeyView,
  type LedgerQuery,
  type Page,
  type QuarantineEntry,
  type QuarantineQuery,
  type RunView,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Controller, Get, HttpStatus, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Replies } from './describe';
import { Caller } from './key.guard';
import { pageQuerySchema, pageSchema } from './paging';
import { runReply } from './schemas';

const batchQuerySchema = pageQuerySchema.extend({ feed: z.string().max(200).optional() });
const quarantineQuerySchema = batchQuerySchema.extend({ status: quarantineEntrySchema.shape.status.optional() });
const ID = { schema: z.coerce.number().pipe(ledgerIdSchema) };

@Controller('v1')
export class LedgerController {
  constructor(private readonly desk: StoreDesk) {}

  @Get('feeds/status')
  @Replies('How each feed last fared, and when it is next due', z.object({ feeds: z.array(feedStatusSchema) }))
  async statuses(): Promise<{ feeds: FeedStatus[] }> {
    return { feeds: await this.desk.ledger.feedStatuses() };
  }

  @Get('batches')
  @Replies('Batches, newest first', pageSchema('batches', batchSchema))
  batches(@Query({ schema: batchQuerySchema }) query: LedgerQuery): Promise<Page<'batches', BatchView>> {
    return this.desk.ledger.batches(query);
  }

  @Post('batches/:id/withdraw')
  @Replies('Starts the run that withdraws a batch', runReply, HttpStatus.CREATED)
  withdraw(@Caller() key: KeyView, @Param('id', ID) batch: number): Promise<RunView> {
    return this.amend(key, { action: 'withdraw', batch });
  }

  @Post('batches/:id/restore')
  @Replies('Starts the run that undoes a withdrawal', runReply, HttpStatus.CREATED)
  restore(@Caller() key: KeyView, @Param('id', ID) batch: number): Promise<RunView> {
    return this.amend(key, { action: 'restore', batch });
  }

  @Get('quarantine')
  @Replies('Suspect vintages, newest first', pageSchema('entries', quarantineEntrySchema))
  quarantine(
    @Query({ schema: quarantineQuerySchema }) query: QuarantineQuery,
  ): Promise<Page<'entries', QuarantineEntry>> {
    return this.desk.ledger.quarantine(query);
  }

  @Post('quarantine/:id/release')
  @Replies('Starts the run that loads a suspect vintage', runReply, HttpStatus.CREATED)
  release(@Caller() key: KeyView, @Param('id', ID) id: number): Promise<RunView> {
    return this.amend(key, { action: 'release', entries: [id] });
  }

  @Post('quarantine/:id/drop')
  @Replies('Starts the run that drops a suspect vintage', runReply, HttpStatus.CREATED)
  drop(@Caller() key: KeyView, @Param('id', ID) id: number): Promise<RunView> {
    return this.amend(key, { action: 'drop', entries: [id] });
  }

  private amend(key: KeyView, amend: Amendment): Promise<RunView> {
    return this.desk.as(key).startRun({ kind: 'ingest', amend });
  }
}
