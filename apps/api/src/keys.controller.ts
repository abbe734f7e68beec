import { roleSchema, type KeyView } from '@leadline/domain';
import { StoreDesk } from '@leadline/pipeline';
import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
import { z } from 'zod';

const newKeySchema = z.strictObject({ role: roleSchema, label: z.string().max(200).optional() });

@Controller('v1/keys')
@ApiBearerAuth()
export class KeysController {
  constructor(private readonly desk: StoreDesk) {}

  @Get()
  async list(): Promise<{ keys: KeyView[] }> {
    return { keys: await this.desk.keys() };
  }

  @Post()
  create(
    @Body({ schema: newKeySchema }) { role, label }: z.infer<typeof newKeySchema>,
  ): Promise<KeyView & { key: string }> {
    return this.desk.createKey(role, label);
  }

  @Delete(':id')
  revoke(@Param('id') id: string): Promise<KeyView> {
    return this.desk.revokeKey(id);
  }
}
