import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pendingMigration, PRISMA_FOLDER } from './drift';

const name = process.argv.at(2);
if (!name) throw new Error('usage: npm run migration -- NAME');

const sql = await pendingMigration();
if (sql === undefined) {
  console.log('The migrations already match the schema.');
} else {
  const folder = join(
    PRISMA_FOLDER,
    'migrations',
    `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`,
  );
  mkdirSync(folder);
  writeFileSync(join(folder, 'migration.sql'), sql);
  console.log(`Wrote ${folder}`);
}
// Prisma's shadow database is never closed, and would keep the process alive.
process.exit();
