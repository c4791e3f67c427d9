import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const anApp = `^@kranix.(${readdirSync(`${import.meta.dirname}/apps`).join('|')})$`;
const appsStandAlone = 'Apps import libs and never each other; only the CLI loads one, with import().';

export default defineConfig(
  globalIgnores(['dist', '.tools', '.cache', '.nx', '**/generated']),
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  {
    languageOptions: {
      globals: globals.node,
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      complexity: ['error', 20],
      eqeqeq: 'error',
      'max-depth': ['error', 3],
      'max-params': ['error', 4],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['apps/**', 'libs/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { regex: anApp, message: appsStandAlone },
            { regex: '^\\.\\./.*/src/', message: 'Import another project by its package name.' },
          ],
        },
      ],
    },
  },
  {
    files: ['apps/**', 'libs/**'],
    ignores: ['apps/cli/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: `ImportExpression[source.value=/${anApp}/]`, message: appsStandAlone },
      ],
    },
  },
  {
    files: ['**/*.test.ts', 'e2e/**', 'examples/**', '*.config.js'],
    extends: [tseslint.configs.disableTypeChecked],
    languageOptions: { globals: globals.jest },
    // A table test takes one parameter for each column.
    rules: { 'max-params': 'off' },
  },
);
