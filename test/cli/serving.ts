import fs from 'node:fs';
import path from 'node:path';
import { clientOf } from '../system/lettuce';
import { freePort } from '../system/processes';
import { launch, livingProcesses, newHome, run, scratch } from './terminal';

export function vaultWith(files: Record<string, string>) {
  const vault = scratch();
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(vault, name), text);
  return vault;
}

/** Runs `lettuce serve` or `lettuce demo`, and finds the admin token that it does not print. */
export async function serving(args: string[], env: Record<string, string> = newHome()) {
  const server = launch(env, [...args, '--port', `${await freePort()}`]);
  await server.shows('Ctrl-C stops it.');
  const [url] = /http:\S+/.exec(server.stdout)!;
  const tokenFile = env.LETTUCE_STATE_DIR && path.join(env.LETTUCE_STATE_DIR, 'admin-token');
  const link = tokenFile
    ? `${url}/#token=${fs.readFileSync(tokenFile, 'utf8').trim()}`
    : (await run({ ...env, LETTUCE_URL: url, BROWSER: 'true' }, ['open'])).stdout.trim();
  const [, adminToken] = link.split('#token=');

  const client = clientOf(url, adminToken);
  const children = () => livingProcesses().filter(({ parent }) => parent === server.pid);
  return Object.assign(server, {
    env,
    link,
    url,
    adminToken: adminToken!,
    children,
    child: (name: RegExp) => children().find(({ args }) => name.test(args))!,
    admin: async (route: string, body = {}) => (await client.admin('POST', route, body)).body,
    tool: async (key: string, name: string, args: object) =>
      (await client.tool(key, name, args)).body,
    stop: () => (process.kill(server.pid, 'SIGTERM'), server.ended),
  });
}

export function survivorsOf(processes: { pid: number }[]) {
  return livingProcesses().filter((each) => processes.some(({ pid }) => pid === each.pid));
}
