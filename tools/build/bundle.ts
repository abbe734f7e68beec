import { chmod, mkdir, rm } from 'node:fs/promises';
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

/** Bundles each entry as `dist/OUT.js`. Code that loads lazily, and the licences of what was bundled, go in `dist/FOLDER`. */
async function bundle(entries: Record<string, string>, folder: string): Promise<void> {
  await rm(`dist/${folder}`, { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: entries,
    outdir: 'dist',
    chunkNames: `${folder}/[name]-[hash]`,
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
  await mkdir(`dist/${folder}`, { recursive: true });
  await writeLicences(Object.keys(metafile.inputs), `dist/${folder}/licences.md`);
}

export function bundleService(name: string): Promise<void> {
  return bundle({ [`apps/${name}/main`]: `apps/${name}/src/main.ts` }, `apps/${name}`);
}

/** The `leadline` command has every service inside it. */
export async function bundleCli(): Promise<void> {
  await bundle({ leadline: 'apps/cli/src/main.ts' }, 'chunks/leadline');
  await chmod('dist/leadline.js', 0o755);
}

/** Each `NAME.worker.ts` of a project becomes `dist/NAME.worker.js`, which any service's threads can load. */
export async function bundleWorkers(project: string): Promise<void> {
  for (const path of await glob(`${project}/src/**/*.worker.ts`)) {
    const name = basename(path, '.ts');
    await bundle({ [name]: path }, `chunks/${name}`);
  }
}

/** The libraries that the package exports. */
export async function bundleLibraries(): Promise<void> {
  const numerics = ['hmm', 'neural', 'portfolio'].map((name) => [name, `libs/numerics/${name}/src/index.ts`] as const);
  await bundle(Object.fromEntries(numerics), 'chunks/libraries');
  // The client is bundled apart, because it also runs in browsers.
  await build({
    entryPoints: ['libs/desk/client/src/index.ts'],
    outfile: 'dist/client.js',
    bundle: true,
    format: 'esm',
    target: 'es2022',
  });
}
