import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** A socket's whole path must fit in about 100 bytes, and it also goes into a URL. */
const SHORT_AND_PLAIN = /^[\w/.-]{1,70}$/;

const BLOCK_SIGNALS = '--block-signal=INT,TERM';

export interface PrivateRedis {
  url: string;
  /** Only its owner can enter it. */
  folder: string;
  launch: () => ChildProcess;
}

export function privateRedis(server: string): PrivateRedis {
  const parent = SHORT_AND_PLAIN.test(os.tmpdir()) ? path.resolve(os.tmpdir()) : '/tmp';
  const folder = fs.mkdtempSync(path.join(parent, 'lettuce-'));
  const socket = path.join(folder, 'redis.sock');
  const args = [
    ...['--port', '0', '--unixsocket', socket, '--unixsocketperm', '600'],
    ...['--save', '', '--appendonly', 'no', '--dir', folder, '--loglevel', 'warning'],
  ];
  const canBlockSignals = spawnSync('env', [BLOCK_SIGNALS, 'true']).status === 0;

  // Ctrl-C reaches the whole process group, and Redis would leave before the command in hand is
  // answered. So it runs with those signals blocked or, where `env` cannot do that, apart.
  const launch = (): ChildProcess =>
    spawn(
      canBlockSignals ? 'env' : server,
      canBlockSignals ? [BLOCK_SIGNALS, server, ...args] : args,
      {
        stdio: ['ignore', 'pipe', 'inherit'],
        detached: !canBlockSignals,
        // Redis refuses to start under a locale that is not installed.
        env: { ...process.env, LC_ALL: 'C' },
      },
    );
  return { url: `unix://${socket}`, folder, launch: () => quietUnlessItFails(launch()) };
}

/** Redis greets with advice on kernel tuning that does not apply without persistence. */
function quietUnlessItFails(redis: ChildProcess): ChildProcess {
  let log = '';
  redis.stdout?.on('data', (part: Buffer) => (log = (log + part.toString()).slice(-2000)));
  return redis.on('close', (code) => code && console.error(log.trimEnd()));
}
