// Takes a checkout from a bare clone to a built one, skipping what is already done.
// It runs before anything is installed, so it imports only Node's own modules.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const FINGERPRINT = 'dist/.fingerprint';
const BUILD_SETTINGS = ['package.json', 'package-lock.json', 'tsconfig.json', 'scripts/bundle.mjs'];

export const inRoot = (...parts) => path.join(ROOT, ...parts);

export async function installAndBuild() {
  if (!isInstalled()) {
    console.error('Installing the dependencies.');
    // `npm install --global GIT_URL` passes its flag down to here.
    // Every native module that Lettuce uses ships built. The scripts only compile optional extras.
    const flags = [
      '--include=dev',
      '--global=false',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      '--prefer-offline',
      '--loglevel=error',
    ];
    if ((await run('npm', 'ci', ...flags)) !== 0) process.exit(1);
  }
  await build();
}

async function build() {
  const sources = fingerprint([...BUILD_SETTINGS, 'apps', 'libs']);
  const state = () => `${sources} ${fingerprint(['dist'])}`;
  if (read(FINGERPRINT) === state()) return;

  console.error('Building.');
  fs.rmSync(inRoot('dist'), { recursive: true, force: true });
  const codes = await Promise.all([
    run(process.execPath, 'scripts/bundle.mjs'),
    run(inRoot('node_modules/.bin/vite'), 'build', 'apps/web', '--logLevel', 'warn'),
  ]);
  if (codes.some(Boolean)) process.exit(1);
  fs.chmodSync(inRoot(readJson('package.json').bin.lettuce), 0o755);
  fs.writeFileSync(inRoot(FINGERPRINT), state());
}

/** Runs a program in the checkout, and gives its exit code. */
export function run(program, ...args) {
  return new Promise((resolve) => {
    spawn(program, args, { cwd: ROOT, stdio: 'inherit' })
      .on('exit', (code) => resolve(code ?? 1))
      .on('error', (error) => {
        console.error(`Could not run ${program} (${error.code}).`);
        resolve(1);
      });
  });
}

function isInstalled() {
  const { dependencies, devDependencies } = readJson('package.json');
  const locked = readJson('package-lock.json').packages;
  // npm writes this last, so an interrupted install does not count.
  const installed = readJson('node_modules/.package-lock.json').packages;
  return Object.keys({ ...dependencies, ...devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((key) => installed?.[key] && installed[key].version === locked[key]?.version);
}

function fingerprint(names) {
  const hash = createHash('sha256');
  const add = (name) => {
    const stats = fs.statSync(inRoot(name), { throwIfNoEntry: false });
    if (!stats || /(^|\/)(node_modules|\.fingerprint)$|\.spec\.tsx?$/.test(name)) return;
    if (!stats.isDirectory()) hash.update(`${name}\0`).update(fs.readFileSync(inRoot(name)));
    else for (const entry of fs.readdirSync(inRoot(name)).sort()) add(`${name}/${entry}`);
  };
  names.forEach(add);
  return hash.digest('hex');
}

function read(name) {
  return fs.existsSync(inRoot(name)) ? fs.readFileSync(inRoot(name), 'utf8') : undefined;
}

function readJson(name) {
  return JSON.parse(read(name) ?? '{}');
}
