import { expect, it } from 'vitest';
import { pendingMigration } from './drift';

it('has migrations that match the Prisma schema', async () => {
  expect(await pendingMigration()).toBeUndefined();
});

it('notices a model that no migration creates', async () => {
  expect(await pendingMigration('model Stray {\n id Int @id\n}')).toContain('CREATE TABLE "Stray"');
});
