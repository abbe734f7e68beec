import { readFile, writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

/** One script and one style sheet under fixed names, which a backtest's report embeds too. */
export async function buildDashboard(): Promise<void> {
  await build({
    root: 'apps/dashboard',
    base: './',
    configFile: false,
    logLevel: 'warn',
    resolve: { tsconfigPaths: true },
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { development: false } },
    build: {
      outDir: '../../dist/dashboard',
      emptyOutDir: true,
      // The first with light-dark(), which older targets would turn into something that ignores the theme's switch.
      cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
      license: { fileName: 'licences.md' },
      modulePreload: false,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1200,
      rolldownOptions: {
        // React Query marks its files for server components, which mean nothing here.
        onLog: (level, log, report) => {
          if (log.code !== 'MODULE_LEVEL_DIRECTIVE') report(level, log);
        },
        output: { entryFileNames: 'dashboard.js', assetFileNames: 'dashboard[extname]' },
        // Leaves out the domain's schemas, and zod with them.
        treeshake: { moduleSideEffects: [{ test: /libs[\\/]core[\\/]domain/, sideEffects: false }] },
      },
    },
  });
  await writeFile('dist/dashboard/dashboard.js.gz', gzipSync(await readFile('dist/dashboard/dashboard.js')));
}
