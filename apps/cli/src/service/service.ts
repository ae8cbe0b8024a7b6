// A service is a script that serves one vault with the settings that it was started with. It is in
// the state folder, since those can hold secrets. A service manager is told only where it is.
import fs from 'node:fs';
import path from 'node:path';
import { shellWord } from '#clients';
import {
  lastingCommand,
  readJson,
  StartupFault,
  stateFolderOf,
  userStateFolder,
} from '#vault/settings';
import { attempt } from '../attempt';
import { entryPoint } from '../installation';

/** Lettuce's own settings, and those by which it finds programs and folders. */
const KEPT_VARIABLE =
  /^(LETTUCE_\w+|REDIS_URL|PATH|HOME|XDG_(STATE|CACHE)_HOME|TZ|NODE_EXTRA_CA_CERTS|WSL_DISTRO_NAME)$/;

export interface Service {
  vault: string;
  /** Letters, digits, "_" and "-". */
  name: string;
  folder: string;
  script: string;
  /** The errors of the latest start. */
  log: string;
}

export function serviceOf(vault: string): Service {
  const name = path.basename(stateFolderOf(vault, {}));
  const folder = path.join(servicesFolder(), name);
  return { vault, name, folder, script: `${folder}/serve.sh`, log: `${folder}/log` };
}

/** Every service that was started and has not been stopped, whether or not it runs now. */
export function savedServices(): Service[] {
  const names = attempt(() => fs.readdirSync(servicesFolder())) ?? [];
  return names
    .map((name) => readJson(path.join(servicesFolder(), name, 'vault.json')))
    .filter((vault) => typeof vault === 'string')
    .map(serviceOf);
}

export function saveService(service: Service, env: NodeJS.ProcessEnv): void {
  writeServiceFile(`${service.folder}/vault.json`, JSON.stringify(service.vault));
  writeServiceFile(service.script, serveScript(service, env));
}

export function serveScript({ log }: Service, env: NodeJS.ProcessEnv): string {
  const { node, script } = lastingCommand(entryPoint('cli'));
  const settings = Object.entries(env).filter(([name]) => KEPT_VARIABLE.test(name));
  return [
    '# To change a setting, run `lettuce stop`, and `lettuce start` with that setting.',
    ...settings.map(([name, value = '']) => `export ${name}=${shellWord(value)}`),
    `exec ${shellWord(node)} ${shellWord(script)} serve >/dev/null 2>${shellWord(log)}\n`,
  ].join('\n');
}

export function writeServiceFile(file: string, text: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, text, { mode: 0o600 });
  } catch (cause) {
    const why = (cause as Error).message;
    throw new StartupFault(`Nothing can run in the background: ${why}. Use \`lettuce serve\`.`, {
      cause,
    });
  }
}

export function removeService({ folder }: Service): void {
  if (fs.existsSync(folder)) fs.rmSync(folder, { recursive: true, force: true });
}

function servicesFolder(): string {
  return path.resolve(userStateFolder(), 'services');
}
