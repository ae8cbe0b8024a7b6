import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readSettings, StartupFault } from '#vault/settings';
import { vaultToServe } from '../discovery/enclosing-vault';
import { runningServers, type RunningServer } from '../discovery/registry';
import { addressSettings, firstFreePort, type AddressFlags } from '../serve/address';
import { checkCanServe, healthAt } from '../serve/serve';
import { invocation, welcome } from '../serve/welcome';
import { visibleLine } from '../terminal/visible';
import { MANAGERS, installedManagers, type Manager } from './managers';
import { saveService, serveScript, serviceOf, writeServiceFile, type Service } from './service';
import { stopService } from './stop';

const START_TIMEOUT_MS = 60_000;

export async function start(dir: string | undefined, flags: AddressFlags): Promise<void> {
  const given = { ...process.env, ...addressSettings(flags) };
  given.LETTUCE_VAULT = dir ?? (given.LETTUCE_VAULT || (await vaultToServe()));
  const service = serviceOf(readSettings(given).vault);
  const manager = MANAGERS.find((each) => each.isPresent());
  const running = findServer(service);
  if (running) given.LETTUCE_PORT ||= new URL(running.url).port;
  const env = await resolveSettings(given);
  // Here the person can read a fault, and be asked about installing Redis.
  if (!running) await checkCanServe(readSettings(env));

  let server: RunningServer;
  try {
    saveService(service, env);
    manager?.install(service);
    server = running ?? (await launchSaved(service, manager));
  } catch (fault) {
    if (!running) await stopService(service);
    throw fault;
  }
  const headline = `Lettuce ${running ? 'was already' : 'is'} serving ${visibleLine(service.vault)}`;
  const closing = [
    manager
      ? `It runs in the background, and ${manager.title} starts it at login.`
      : 'It runs in the background. With neither systemd nor launchd here, nothing starts it at login.',
    ...(running ? ['Changed settings apply from its next start.'] : []),
    `\`${invocation()} stop\` stops it. Errors go to ${visibleLine(service.log)}.`,
  ];
  console.log(welcome(server, headline, closing.join('\n')));
}

/** Serves the vault in the background: as `lettuce start` set it up, or else this once. */
export async function startForNow(dir: string): Promise<RunningServer> {
  const env = await resolveSettings({ ...process.env, LETTUCE_VAULT: dir });
  const service = serviceOf(readSettings(env).vault);
  // Another command may have started it a moment ago.
  if (findServer(service)) return whenReady(service);
  if (fs.existsSync(service.script)) {
    const manager = installedManagers(service).find((each) => each.isPresent());
    return launchSaved(service, manager);
  }
  await checkCanServe(readSettings(env));
  return launch(service, () => inBackground(['-c', serveScript(service, {})], env));
}

/** The settings with a port, and with absolute paths, as the server does not start in this folder. */
async function resolveSettings(given: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const { vault, stateDir, host } = readSettings(given);
  return {
    ...given,
    LETTUCE_VAULT: vault,
    ...(given.LETTUCE_STATE_DIR && { LETTUCE_STATE_DIR: stateDir }),
    LETTUCE_PORT: given.LETTUCE_PORT || `${await firstFreePort(host)}`,
  };
}

function launchSaved(service: Service, manager: Manager | undefined): Promise<RunningServer> {
  // With no environment of its own, it runs as it would at login.
  return launch(service, () =>
    manager ? manager.start(service) : inBackground([service.script], {}),
  );
}

function inBackground(args: string[], env: NodeJS.ProcessEnv): ChildProcess {
  const child = spawn('/bin/sh', args, { env, cwd: '/', detached: true, stdio: 'ignore' });
  child.unref();
  return child;
}

function launch(service: Service, begin: () => ChildProcess | void): Promise<RunningServer> {
  writeServiceFile(service.log, '');
  return whenReady(service, begin() ?? undefined);
}

/** Resolves once a command would be served. */
async function whenReady(service: Service, child?: ChildProcess): Promise<RunningServer> {
  let hasEnded = false;
  child?.on('exit', () => (hasEnded = true));
  let hasRegistered = false;
  for (const end = Date.now() + START_TIMEOUT_MS; Date.now() < end; await sleep(50)) {
    const server = findServer(service);
    if (server && (await healthAt(server.url))?.status === 'ok') return server;
    if (!server && (hasEnded || hasRegistered)) break;
    hasRegistered = server !== undefined;
  }
  const log = fs.existsSync(service.log) ? fs.readFileSync(service.log, 'utf8') : '';
  const ending = log.trim().split('\n').slice(-10);
  throw new StartupFault([`The server for ${service.vault} did not start.`, ...ending].join('\n'));
}

function findServer({ vault }: Service): RunningServer | undefined {
  return runningServers().find((server) => server.vault === vault);
}
