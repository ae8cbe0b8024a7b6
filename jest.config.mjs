import { availableParallelism } from 'node:os';

const project = {
  testEnvironment: 'node',
  transform: { '\\.ts$': ['ts-jest', { tsconfig: 'tsconfig.json', diagnostics: false }] },
  moduleNameMapper: {
    '^#vault/settings$': '<rootDir>/libs/vault/src/settings/index.ts',
    '^#(clients|markdown|proposals|queue|service|vault)$': '<rootDir>/libs/$1/src/index.ts',
  },
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
};

export default {
  testTimeout: 60_000,
  // Jest would keep one core free, but many of these tests spend their time waiting.
  maxWorkers: availableParallelism() + 1,
  projects: [
    { ...project, displayName: 'unit', testMatch: ['<rootDir>/{apps,libs}/**/*.spec.ts'] },
    { ...project, displayName: 'system', testMatch: ['<rootDir>/test/**/*.spec.ts'] },
  ],
};
