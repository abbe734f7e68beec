import {
  auditEntrySchema,
  keyViewSchema,
  newKeySchema,
  type AuditEntry,
  type KeyView,
  type NewKey,
  type Page,
  type PageQuery,
} from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Body, Controller, Delete, Get, HttpStatus, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Replies } from './describe';
import { Allow, Caller } from './key.guard';
import { pageQuerySchema, pageSchema } from './paging';

@Controller('v1')
export class KeysController {
  constructor(private readonly desk: StoreDesk) {}

  @Get('me')
  @Allow('reader')
  @Replies('The role and scope of the key that asks', keyViewSchema)
  me(@Caller() key: KeyView): KeyView {
    return key;
  }

  @Get('keys')
  @Replies('Every key, without its secret', z.object({ keys: z.array(keyViewSchema) }))
  async list(): Promise<{ keys: KeyView[] }> {
    return { keys: await this.desk.admin.keys() };
  }

  @Post('keys')
  @Replies('Makes a key, which is shown only once', keyViewSchema.extend({ key: z.string() }), HttpStatus.CREATED)
  create(@Caller() key: KeyView, @Body({ schema: newKeySchema }) wanted: NewKey): Promise<KeyView & { key: string }> {
    return this.desk.as(key).admin.createKey(wanted);
  }

  @Delete('keys/:id')
  @Replies('Revokes a key, and ends its streams', keyViewSchema)
  revoke(@Caller() key: KeyView, @Param('id') id: string): Promise<KeyView> {
    return this.desk.as(key).admin.revokeKey(id);
  }

  @Get('audit-log')
  @Replies("Operators' actions, newest first", pageSchema('entries', auditEntrySchema))
  auditLog(@Query({ schema: pageQuerySchema }) query: PageQuery): Promise<Page<'entries', AuditEntry>> {
    return this.desk.admin.auditLog(query);
  }
}
