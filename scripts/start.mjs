// `npm start` runs the demo, and `npm start -- DIR` serves that vault.
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { inRoot, installAndBuild } from './checkout.mjs';

await installAndBuild();

const args = process.argv.slice(2);
const options = { host: { type: 'string' }, port: { type: 'string' } };
const { positionals } = parseArgs({ args, options, strict: false });

// npm has moved to the checkout, but DIR is relative to where the person stood.
process.chdir(process.env.INIT_CWD ?? '.');
const lettuce = inRoot('dist/apps/cli/src/main.js');
process.argv = [process.execPath, lettuce, positionals.length > 0 ? 'serve' : 'demo', ...args];
createRequire(import.meta.url)(lettuce);
