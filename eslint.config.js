import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const tests = ['**/*.spec.ts', '**/*.fixture.ts'];

/** Each layer may import itself and the layers before it. */
const layers = ['layer:domain', 'layer:numeric', 'layer:io', 'layer:desk'];
const depConstraints = [
  ...layers.map((sourceTag, index) => ({ sourceTag, onlyDependOnLibsWithTags: layers.slice(0, index + 1) })),
  { sourceTag: 'layer:service', onlyDependOnLibsWithTags: [...layers, 'layer:peeking'] },
  // The studies' protocols read the future. No library may import them, nor anything that publishes.
  { sourceTag: 'layer:peeking', onlyDependOnLibsWithTags: ['layer:domain', 'layer:numeric'] },
  { sourceTag: 'publishes', notDependOnLibsWithTags: ['layer:peeking'] },
  { sourceTag: 'layer:cli', onlyDependOnLibsWithTags: layers },
  { sourceTag: 'layer:browser', onlyDependOnLibsWithTags: ['layer:domain', 'client'] },
  { sourceTag: 'layer:testing', onlyDependOnLibsWithTags: [] },
  { sourceTag: 'layer:tooling', onlyDependOnLibsWithTags: ['*'] },
];
/** The CLI hosts the services. Nx refuses any other import of an application. */
const services = ['ingestion', 'features', 'hmm-trainer', 'ann-trainer', 'publisher', 'api'].map(
  (name) => `@leadline/${name}`,
);
const boundaries = (allow) => [
  'error',
  { allow, depConstraints, checkDynamicDependenciesExceptions: ['@leadline/.*'] },
];

export default defineConfig(
  { ignores: ['dist', '.cache', '.nx', 'libs/platform/store/src/generated'] },
  js.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': boundaries([]),
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      // Nest declares its option bags as classes.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: [...tests, 'libs/numerics/kernels/assembly/**/*.ts'],
    extends: [typescript.configs.disableTypeChecked],
  },
  {
    files: tests,
    rules: {
      '@nx/enforce-module-boundaries': boundaries(['@leadline/testing']),
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  { files: ['apps/cli/src/host.ts'], rules: { '@nx/enforce-module-boundaries': boundaries(services) } },
  {
    files: ['apps/cli/e2e/*.ts'],
    rules: { '@nx/enforce-module-boundaries': boundaries([...services, '@leadline/testing']) },
  },
);
