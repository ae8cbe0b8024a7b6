import { setTimeout as sleep } from 'node:timers/promises';
import { realPath } from '#vault/settings';
import { isAround } from '../discovery/enclosing-vault';
import { isProcessVisible, runningServers, type RunningServer } from '../discovery/registry';
import { failure } from '../exit-codes';
import { visibleLine } from '../terminal/visible';
import { installedManagers } from './managers';
import { removeService, savedServices, serviceOf, type Service } from './service';

/** Longer than a server gives the command in hand. */
const STOP_TIMEOUT_MS = 45_000;

export async function stop(dir: string | undefined): Promise<void> {
  const given = dir ?? process.env.LETTUCE_VAULT;
  const vault = given ? realPath(given) : onlyVault();
  if (!vault) return console.log('No Lettuce is running.');
  const service = serviceOf(vault);
  const wasRunning = findSupervisor(service) !== undefined;
  const wasAtLogin = installedManagers(service).length > 0;
  await stopService(service);
  const news = wasRunning ? `Stopped serving ${vault}.` : `No Lettuce was serving ${vault}.`;
  console.log(visibleLine(wasAtLogin ? `${news} It no longer starts at login.` : news));
}

export async function stopService(service: Service): Promise<void> {
  const server = findSupervisor(service);
  if (server && !isProcessVisible(server)) {
    throw failure(
      'forbidden',
      `The server for ${service.vault} is in another sandbox or container than this command.`,
      'Run `lettuce stop` where it was started.',
    );
  }
  for (const manager of installedManagers(service)) manager.uninstall(service);
  if (server && isProcessVisible(server)) process.kill(server.pid, 'SIGTERM');
  for (const end = Date.now() + STOP_TIMEOUT_MS; findSupervisor(service); await sleep(50)) {
    if (Date.now() > end)
      throw failure('outcomeUnknown', `Process ${server?.pid} was told to stop, and still runs.`);
  }
  removeService(service);
}

function findSupervisor({ vault }: Service): RunningServer | undefined {
  return runningServers().find((server) => server.role === 'serve' && server.vault === vault);
}

/** The vault that the person is in, or else the only one that is served now or at login. */
function onlyVault(): string | undefined {
  const running = runningServers().filter(({ role }) => role === 'serve');
  const vaults = [...new Set([...running, ...savedServices()].map(({ vault }) => vault))].sort();
  const here = vaults.findLast(isAround);
  if (here || vaults.length <= 1) return here ?? vaults[0];
  const choices = vaults.map((vault) => `  lettuce stop ${vault}`).join('\n');
  throw failure('wrongUsage', 'Several vaults are being served. Choose one:', choices);
}
