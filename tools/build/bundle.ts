import { chmod, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { transformFile } from '@swc/core';
import { build, type Plugin } from 'esbuild';
import { glob } from 'tinyglobby';

/** Other dependencies are bundled, because resolving their thousands of files would take most of a command's start. */
const READ_OWN_FILES = [
  '@electric-sql/pglite',
  'highs',
  'jiti',
  'msgpackr',
  'pino',
  'piscina',
  'swagger-ui-dist',
  'pg-native',
  '@e965/xlsx',
];
/** Nest loads these only for features that Leadline does not use. */
const NEST_OPTIONS = [
  '@nestjs/microservices',
  '@nestjs/websockets',
  '@fastify/static',
  'class-validator',
  'class-transformer',
];

/** Nest injects by constructor types, which esbuild alone would drop. */
const decoratorMetadata: Plugin = {
  name: 'decorator-metadata',
  setup(plugin) {
    plugin.onLoad({ filter: /\.(module|service|handler|controller|guard|filter)\.ts$/ }, async ({ path }) => {
      const { code } = await transformFile(path, {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      });
      return { contents: code, loader: 'js' };
    });
  },
};

/** Bundles the CLI, with the services inside it, the libraries, and each `NAME.worker.ts` as `dist/NAME.worker.js`. */
export async function bundle(): Promise<void> {
  const workers = await glob('{apps,libs}/*/src/**/*.worker.ts');
  await rm('dist/chunks', { recursive: true, force: true });
  await build({
    entryPoints: [
      { in: 'apps/cli/src/main.ts', out: 'leadline' },
      ...['hmm', 'neural', 'portfolio'].map((name) => ({ in: `libs/${name}/src/index.ts`, out: name })),
      ...workers.map((path) => ({ in: path, out: basename(path, '.ts') })),
    ],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // Splitting does not keep imports in order, and reflect-metadata must run before any decorator.
    external: [...READ_OWN_FILES, ...NEST_OPTIONS, 'reflect-metadata'],
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    plugins: [decoratorMetadata],
    logLevel: 'warning',
  });
  // On its own, because it also runs in browsers.
  await build({
    entryPoints: ['libs/client/src/index.ts'],
    outfile: 'dist/client.js',
    bundle: true,
    format: 'esm',
    target: 'es2022',
  });
  await chmod('dist/leadline.js', 0o755);
}
