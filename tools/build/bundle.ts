import { chmod, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { transformFile } from '@swc/core';
import { build, type Plugin } from 'esbuild';
import { glob } from 'tinyglobby';
import manifest from '../../package.json' with { type: 'json' };
import { writeLicences } from './licences';

/**
 * Only these are installed for users, since they read files of their own. The other libraries are bundled: resolving their
 * thousands of files would take most of a command's start, and some have install scripts that reach outside the registry.
 * zod is installed for its types alone.
 */
const INSTALLED = Object.keys(manifest.dependencies).filter((name) => name !== 'zod');
/** Libraries load these only for features that Leadline does not use. */
const UNUSED_OPTIONS = [
  'pg-native',
  'swagger-ui-dist',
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
    plugin.onLoad({ filter: /\.(module|service|processor|controller|guard|filter)\.ts$/ }, async ({ path }) => {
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
  const workers = await glob('{apps,libs/*}/*/src/**/*.worker.ts');
  await rm('dist/chunks', { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: [
      { in: 'apps/cli/src/main.ts', out: 'leadline' },
      ...['hmm', 'neural', 'portfolio'].map((name) => ({ in: `libs/numerics/${name}/src/index.ts`, out: name })),
      ...workers.map((path) => ({ in: path, out: basename(path, '.ts') })),
    ],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // reflect-metadata must be among them: it has to run before any decorator, and splitting does not keep imports in order.
    external: [...INSTALLED, ...UNUSED_OPTIONS],
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    plugins: [decoratorMetadata],
    logLevel: 'warning',
    metafile: true,
  });
  await writeLicences(Object.keys(metafile.inputs), 'dist/licences.md');
  // On its own, because it also runs in browsers.
  await build({
    entryPoints: ['libs/desk/client/src/index.ts'],
    outfile: 'dist/client.js',
    bundle: true,
    format: 'esm',
    target: 'es2022',
  });
  await chmod('dist/leadline.js', 0o755);
}
