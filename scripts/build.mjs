import fs from 'node:fs';
import { build, inRoot, installAndBuild } from './checkout.mjs';

// As `prepare`, this can run where npm has left out the compiler.
await (fs.existsSync(inRoot('node_modules/.bin/tsc')) ? build() : installAndBuild());
