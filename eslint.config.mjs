import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const tests = ['**/*.spec.ts', '**/testing/**', 'test/**', 'bench/**'];
const nodeGlobals = ['AbortSignal', 'Buffer', 'URL', 'console', 'fetch', 'performance', 'process'];
const writingCalls =
  '/^(write|append|rename|link|symlink|unlink|rm|mk|cp|copy|f?trunc|f?ch|promises|createWrite)/';

export default defineConfig(
  { ignores: ['dist', 'coverage'] },
  js.configs.recommended,
  {
    files: ['**/*.{mjs,cjs}'],
    languageOptions: { globals: Object.fromEntries(nodeGlobals.map((name) => [name, 'readonly'])) },
  },
  { files: ['**/*.{ts,tsx,mts}'], extends: [ts.configs.recommended] },
  {
    files: ['{apps,libs}/*/src/**/*.{ts,tsx}'],
    ignores: tests,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['**/*.{ts,tsx,mts}'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    // Only the worker writes in a vault, and only through its Disk.
    files: ['apps/{gateway,worker}/src/**', 'libs/*/src/**'],
    ignores: [...tests, 'apps/worker/src/{disk,indexing}/**', 'libs/vault/src/settings/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `MemberExpression[object.name='fs'][property.name=${writingCalls}]`,
          message: "Change files through the worker's Disk.",
        },
        {
          selector: 'ImportDeclaration[source.value=/^(node:)?fs/] > ImportSpecifier',
          message: 'Import node:fs whole, so that its writing calls can be checked.',
        },
      ],
    },
  },
  { files: tests, rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  { files: ['apps/web/src/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
);
