// `npm test` gets what the tests need, builds, and hands its arguments to jest.
import { createRequire } from 'node:module';
import { inRoot, installAndBuild, run } from './checkout.mjs';
import { ensureChromium } from './chromium.mjs';

await installAndBuild();

// Once, here, so that test files that run side by side do not each fetch one.
const load = (file) => createRequire(import.meta.url)(inRoot('dist/apps/cli/src', file));
const report = (fault) => console.error(fault.message, fault.problem?.hint ?? '');
await load('serve/find-redis.js').findRedisServer().catch(report);
await load('run/walls/walls.js').findSandbox().catch(report);
await ensureChromium();

// Node reads this file at each of hundreds of starts, and the tests connect only to this machine.
delete process.env.NODE_EXTRA_CA_CERTS;

process.exitCode = await run(inRoot('node_modules/.bin/jest'), ...process.argv.slice(2));
