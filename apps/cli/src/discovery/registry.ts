// Each running server leaves a file here, by which the other commands find it.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { userStateFolder } from '#vault/settings';
import { attempt } from '../attempt';

export interface RunningServer {
  role: 'serve' | 'gateway';
  vault: string;
  url: string;
  adminToken: string;
  pid: number;
  /** Tells the process from another with the same id. */
  started: string;
}

/** Lists this process until it exits. False if the folder cannot be written. */
export function register(server: Omit<RunningServer, 'pid' | 'started'>): boolean {
  try {
    // Servers in different sandboxes can have the same process id.
    const file = path.join(registryFolder(), `${randomUUID()}.json`);
    const entry = { ...server, pid: process.pid, started: startTime(process.pid) };
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    // It stays open, so the kernel holds the lock until this process ends.
    const descriptor = fs.openSync(`${file}.tmp`, 'wx', 0o600);
    fs.writeFileSync(descriptor, JSON.stringify(entry));
    attempt(() => tryLock(descriptor));
    fs.renameSync(`${file}.tmp`, file);
    process.on('exit', () => attempt(() => fs.rmSync(file)));
    return true;
  } catch {
    return false;
  }
}

export function runningServers(): RunningServer[] {
  const names = attempt(() => fs.readdirSync(registryFolder())) ?? [];
  return names
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => attempt(() => readIfRunning(path.join(registryFolder(), name))) ?? []);
}

/** Whether the server's `pid` means that server here. In a sandbox with its own ids it does not. */
export function isProcessVisible({ pid, started }: RunningServer): boolean {
  return Boolean(started) && started === startTime(pid);
}

function readIfRunning(file: string): RunningServer | undefined {
  const descriptor = fs.openSync(file, 'r');
  try {
    const server = JSON.parse(fs.readFileSync(descriptor, 'utf8')) as RunningServer;
    if (isProcessVisible(server) || !tryLock(descriptor, { shared: true })) return server;
    fs.rmSync(file);
    return undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}

function registryFolder(): string {
  return path.join(userStateFolder(), 'servers');
}

/** When the process started; undefined if it has ended or cannot be seen. */
function startTime(pid: number): string | undefined {
  if (process.platform !== 'linux') {
    const env = { LC_ALL: 'C', TZ: 'UTC' };
    const ps = (): Buffer =>
      spawnSync('/bin/ps', ['-o', 'lstart=', '-p', `${pid}`], { env }).stdout;
    return attempt(() => ps().toString().trim()) || undefined;
  }
  const stat = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const [state, ...fields] = stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
  if (!state || state === 'Z') return undefined;
  const boot = attempt(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim());
  return `${boot}/${fields[18]}`;
}
