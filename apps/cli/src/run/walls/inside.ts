// The first process inside the walls. It tests them, starts the command, and exits as that does.
import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { attempt } from '../../attempt';
import { identityOf, type Order, type Report } from './plan';

let command: ChildProcess | undefined;

// The terminal sends these to the command as well.
for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.on('disconnect', () => {
  command?.kill('SIGKILL');
  process.exit(1);
});
process.on('message', (order: Order) => {
  if ('signal' in order) return command?.kill(order.signal);
  const open = order.closed.find((each) => attempt(() => isReachable(each)));
  return open ? report({ open: open.path }) : start(order.argv);
});
// A full-screen program answers Ctrl-Z itself, and may stop only its own process. The person's
// shell takes the terminal back only when the whole job has stopped.
process.on('SIGCHLD', () => command?.pid && isStopped(command.pid) && process.kill(0, 'SIGTSTP'));

function start([name, ...args]: string[]): void {
  command = spawn(name!, args, { stdio: 'inherit' })
    .on('spawn', () => report({ started: true }))
    .on('error', (fault: NodeJS.ErrnoException) => report({ cannotStart: `${fault.code}` }))
    .on('exit', (code, signal) => process.exit(code ?? 128 + os.constants.signals[signal!]));
}

function report(message: Report): void {
  process.send!(message, () => 'started' in message || process.exit(1));
}

/** Whether the path leads to what it does outside the walls. Throws if that cannot be opened. */
function isReachable({ path, identity }: { path: string; identity: string }): boolean {
  if (identityOf(path) !== identity) return false;
  if (fs.statSync(path).isDirectory()) fs.opendirSync(path).closeSync();
  else fs.accessSync(path, fs.constants.R_OK);
  return true;
}

function isStopped(pid: number): boolean {
  return /\) T [^)]*$/.test(attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '');
}
