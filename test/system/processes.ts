import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const CLI = path.resolve(__dirname, '../../dist/apps/cli/src/main.js');

export interface Running {
  child: ChildProcess;
  /** Standard output and error so far. */
  output(): string;
  ended: Promise<number | null>;
  end(signal?: NodeJS.Signals): Promise<number | null>;
}

export function launch(command: string, args: string[], env = process.env): Running {
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const ended = new Promise<number | null>((resolve) => child.on('close', resolve));
  const end = (signal: NodeJS.Signals = 'SIGKILL') => (child.kill(signal), ended);
  return { child, output: () => output, ended, end };
}

/** Tries `check` until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>, ms = 20_000): Promise<T> {
  const end = Date.now() + ms;
  // The pause grows, so that a long wait leaves the processor to what is waited for.
  for (let pause = 10; ; await sleep((pause = Math.min(pause * 1.3, 100)))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

const PORTS_PER_WORKER = 500;
let portsTried = Math.floor(Math.random() * PORTS_PER_WORKER);

/**
 * From a range of this jest worker's own, below those that the system hands out. So no other test
 * gets the port before its server has started.
 */
export async function freePort() {
  const first = 12_000 + (Number(process.env.JEST_WORKER_ID ?? 0) % 40) * PORTS_PER_WORKER;
  for (;;) {
    const port = first + (portsTried++ % PORTS_PER_WORKER);
    const server = net.createServer();
    const isFree = await new Promise((resolve) =>
      server.on('error', () => resolve(false)).listen(port, '127.0.0.1', () => resolve(true)),
    );
    await new Promise((resolve) => server.close(resolve));
    if (isFree) return port;
  }
}

export function scratchFolder() {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lettuce-test-')));
}
