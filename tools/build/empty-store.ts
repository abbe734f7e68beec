import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { zipSync, type Zippable } from 'fflate';
import { glob } from 'tinyglobby';

const FILE = 'dist/empty-store.zip';

/** PostgreSQL's `initdb` takes seconds and most of a gigabyte in WebAssembly, so each new local store is a copy of one. */
export async function packEmptyStore(): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'leadline-empty-'));
  const database = await PGlite.create(folder);
  await database.exec('update pg_database set datistemplate = false');
  for (const template of ['template0', 'template1']) await database.exec(`drop database ${template}`);
  await database.close();
  const entries: Zippable = {};
  for (const path of await glob('**', { cwd: folder, onlyFiles: false }))
    entries[path] = path.endsWith('/') ? new Uint8Array() : await readFile(join(folder, path));
  await mkdir('dist', { recursive: true });
  await writeFile(FILE, zipSync(entries));
  await rm(folder, { recursive: true });
}
