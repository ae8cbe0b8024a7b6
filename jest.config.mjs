import { availableParallelism } from 'node:os';

const swc = {
  jsc: {
    target: 'es2023',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
  },
  // Each spec loads its modules anew. These are large, and most specs that import them use none.
  module: { type: 'commonjs', lazy: ['#queue', 'yaml'] },
};

const project = {
  testEnvironment: '<rootDir>/test/jest/environment.cjs',
  transform: { '\\.ts$': ['@swc/jest', swc] },
  moduleNameMapper: {
    '^#vault/settings$': '<rootDir>/libs/vault/src/settings/index.ts',
    '^#(clients|markdown|proposals|queue|service|vault)$': '<rootDir>/libs/$1/src/index.ts',
  },
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
};

export default {
  testTimeout: 60_000,
  // Jest would keep one core free, but many of these tests spend their time waiting.
  maxWorkers: availableParallelism() + 2,
  testSequencer: '<rootDir>/test/jest/sequencer.cjs',
  projects: [
    { ...project, displayName: 'unit', testMatch: ['<rootDir>/{apps,libs}/**/*.spec.ts'] },
    { ...project, displayName: 'system', testMatch: ['<rootDir>/test/**/*.spec.ts'] },
  ],
};
