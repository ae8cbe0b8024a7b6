// Runs a command where no path leads to the vault or to Lettuce's secrets.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  foldersAbove,
  copiesFolder,
  outermost,
  realPath,
  spareSocketFolder,
  userStateFolder,
} from '#vault/settings';
import { failure } from '../../exit-codes';
import type { Server } from '../../rest/admin';
import { findBubblewrap } from './bubblewrap';
import { WITHOUT_SHARED_SERVER } from './client-servers';
import { identityOf, type Order, type Plan, type Report, type Sandbox } from './plan';
import { seatbelt } from './seatbelt';

/** The terminal sends these to the whole job, so the command already has them. */
const FROM_TERMINAL: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const PASSED_ON: NodeJS.Signals[] = ['SIGTERM', 'SIGHUP'];
/** bubblewrap would end at such a signal, and take the command with it before that could answer. */
const IGNORING_SIGNALS = ['/bin/sh', '-c', `trap '' INT QUIT TERM HUP; exec "$@"`, 'lettuce'];

export async function findSandbox(): Promise<Sandbox> {
  return process.platform === 'darwin' ? seatbelt : findBubblewrap();
}

export function foldersToHide({ privatePaths }: Server, vault: string): string[] {
  // Hiding needs something to cover, and a server may come to write here later.
  fs.mkdirSync(userStateFolder(), { recursive: true, mode: 0o700 });
  const paths = [vault, ...privatePaths, userStateFolder(), spareSocketFolder(), copiesFolder()];
  // A repository around the vault has the hidden notes in its history.
  const histories = foldersAbove(vault).map((folder) => path.join(folder, '.git'));
  return outermost([...paths, ...histories].filter((each) => fs.existsSync(each)).map(realPath));
}

/** Gives the command's exit code. Throws if the walls do not hold, and then it has not started. */
export async function runInside(
  sandbox: Sandbox,
  plan: Plan,
  command: string[],
  environment: NodeJS.ProcessEnv,
): Promise<number> {
  const { wrapper, argv, closed } = sandbox(plan, command);
  const inside = [process.execPath, require.resolve('#built/apps/cli/src/run/walls/inside')];
  const [program, ...args] = [...IGNORING_SIGNALS, ...wrapper, ...inside];
  const child = spawn(program!, args, {
    cwd: plan.copy,
    env: { ...environment, ...WITHOUT_SHARED_SERVER, PWD: plan.copy, OLDPWD: undefined },
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  const send = (order: Order): unknown => child.send(order, () => {});
  let report: Report | undefined;
  child.once('message', (message: Report) => (report = message));
  send({ argv, closed: closed.map((each) => ({ path: each, identity: identityOf(each) })) });

  const pass = (signal: NodeJS.Signals): unknown => PASSED_ON.includes(signal) && send({ signal });
  for (const signal of [...FROM_TERMINAL, ...PASSED_ON]) process.on(signal, pass);
  const [code, signal] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
  for (const signal of [...FROM_TERMINAL, ...PASSED_ON]) process.off(signal, pass);

  if (report && 'started' in report) return code ?? 128 + os.constants.signals[signal];
  if (report && 'cannotStart' in report) {
    const message = `"${argv[0]}" cannot be started inside the walls (${report.cannotStart}).`;
    throw failure('unknownCommand', message, 'A program in the vault must be in the copy too.');
  }
  const why = report ? `${report.open} can be reached inside them` : 'the sandbox did not start';
  throw failure('noSandbox', `The walls do not hold: ${why}. The command was not run.`);
}
