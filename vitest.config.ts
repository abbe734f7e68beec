import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    include: ['{apps,libs,tools}/**/*.spec.ts'],
    setupFiles: ['tools/testing/seed-properties.ts'],
    // No test may depend on another having run first. Try other orders with `--sequence.seed`.
    sequence: { shuffle: { tests: true }, seed: 1 },
    // The key file for webhooks' secrets must not be the developer's own.
    env: { XDG_CONFIG_HOME: resolve('.cache/config') },
    // Vitest would leave one of CI's two cores idle.
    maxWorkers: '100%',
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
