import { spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { onPath, StartupFault } from '#vault/settings';
import { confirm } from '../terminal/questions';

/** The path of a Redis or Valkey server. If the machine has none, gets one, saying so first. */
export async function findRedisServer(): Promise<string> {
  const server = installed() ?? fromConda() ?? fromHomebrew() ?? (await fromApt());
  if (server) return server;
  throw new StartupFault(
    'No Redis was found: install redis-server or valkey-server, or set REDIS_URL to a running one.',
  );
}

function installed(): string | undefined {
  const copy = path.join(privateFolder(), 'bin/redis-server');
  return [onPath('redis-server'), onPath('valkey-server'), copy].find(
    (server) => server && spawnSync(server, ['--version']).status === 0,
  );
}

function privateFolder(): string {
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  return path.join(cache, 'lettuce', 'redis');
}

function fromConda(): string | undefined {
  // A shell's `micromamba` and `conda` are often functions; these variables name the programs.
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  const conda = onPath('micromamba') ?? MAMBA_EXE ?? onPath('conda') ?? CONDA_EXE;
  if (!conda) return undefined;
  const folder = privateFolder();
  console.error(`No Redis was found. Getting a private copy from conda-forge into ${folder}.`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  run(conda, 'create', '-y', '-q', '-p', folder, ...channel, 'redis-server');
  return installed();
}

function fromHomebrew(): string | undefined {
  if (!onPath('brew')) return undefined;
  console.error('No Redis was found. Installing it with Homebrew.');
  run('brew', 'install', 'redis');
  return installed();
}

async function fromApt(): Promise<string | undefined> {
  if (!onPath('apt-get')) return undefined;
  const root = process.getuid?.() === 0;
  const question = 'No Redis was found. Install redis-server with apt?';
  if (!(process.stdin.isTTY ? await confirm(question) : root)) return undefined;
  console.error('Installing redis-server with apt.');
  const apt = (...args: string[]): void =>
    root ? run('apt-get', ...args) : run('sudo', 'apt-get', ...args);
  apt('update', '-qq');
  apt('install', '-y', '-qq', 'redis-server');
  return installed();
}

function run(program: string, ...args: string[]): void {
  spawnSync(program, args, { stdio: ['inherit', 2, 2] });
}
