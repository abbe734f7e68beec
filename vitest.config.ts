import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    include: ['{apps,libs,tools}/**/*.spec.ts'],
    setupFiles: ['tools/testing/seed-properties.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
