import { execFileSync } from 'node:child_process';

execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.build.json', '--noCheck'], {
  stdio: 'inherit',
});
