import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.build.json', '--noCheck'], {
  stdio: 'inherit',
});
fs.chmodSync('dist/apps/cli/src/main.js', 0o755);
