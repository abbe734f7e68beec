import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import { PrismaPGlite } from 'pglite-prisma-adapter';

export const PRISMA_FOLDER = 'libs/platform/store/prisma';

interface EngineGlue {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

/** The package expects a bundler to link its WebAssembly, so that is done here. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const gluePath = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const glue = (await import(gluePath)) as EngineGlue & WebAssembly.ModuleImports;
  const bytes = readFileSync(join(dirname(gluePath), 'schema_engine_bg.wasm'));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { './schema_engine_bg.js': glue });
  glue.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

let loaded: Promise<typeof SchemaEngine> | undefined;

/** The SQL that would bring the migrations up to the schema, with any extra models; nothing when they agree. */
export async function pendingMigration(extraModels = ''): Promise<string | undefined> {
  const read = (...parts: string[]): string => readFileSync(join(PRISMA_FOLDER, ...parts), 'utf8');
  const schemaFiles = readdirSync(PRISMA_FOLDER).filter((name) => name.endsWith('.prisma'));
  const schema = [...schemaFiles.map((name) => read(name)), extraModels].join('\n');
  const migrations = readdirSync(join(PRISMA_FOLDER, 'migrations')).filter((name) => /^\d/.test(name));

  const database = new PGlite();
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database));
  const engine = await (
    await (loaded ??= loadEngine())
  ).new({ datamodels: [['schema.prisma', schema]] }, () => undefined, adapter);
  const { exitCode, stdout } = await engine.diff({
    from: {
      tag: 'migrations',
      baseDir: join(PRISMA_FOLDER, 'migrations'),
      shadowDbInitScript: '',
      lockfile: { path: 'migration_lock.toml', content: read('migrations', 'migration_lock.toml') },
      migrationDirectories: migrations.sort().map((path) => ({
        path,
        migrationFile: {
          path: 'migration.sql',
          content: { tag: 'ok', value: read('migrations', path, 'migration.sql') },
        },
      })),
    },
    to: { tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content: schema }] },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await database.close();
  return exitCode === 0 ? undefined : (stdout ?? '');
}
