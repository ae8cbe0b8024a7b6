// `npm test` gets what the tests need, builds, and hands its arguments to jest.
import { createRequire } from 'node:module';
import { inRoot, installAndBuild, run } from './checkout.mjs';
import { ensureChromium } from './chromium.mjs';

await installAndBuild();

// Once, here, so that test files that run side by side do not each fetch one.
const { findRedisServer } = createRequire(import.meta.url)(
  inRoot('dist/apps/cli/src/serve/find-redis.js'),
);
await findRedisServer().catch((fault) => console.error(fault.message));
await ensureChromium();

process.exitCode = await run(inRoot('node_modules/.bin/jest'), ...process.argv.slice(2));
