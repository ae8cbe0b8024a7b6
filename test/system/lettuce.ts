import fs from 'node:fs';
import path from 'node:path';
import { type Files, readFiles, saveFiles } from './files';
import { CLI, eventually, freePort, launch, type Running, scratchFolder } from './processes';
import { startRedis } from './redis';
import { type Answer, send } from './requests';

const ADMIN_TOKEN = 'admin-token-for-tests';

interface Options {
  files?: Files;
  /** Further settings. With `REDIS_URL`, no Redis is started. */
  env?: Record<string, string>;
}

export type Lettuce = Awaited<ReturnType<typeof startLettuce>>;

/** Redis, a worker and a gateway as separate processes, on a scratch vault. Needs a build. */
export async function startLettuce({ files = {}, env: settings = {} }: Options = {}) {
  const folder = scratchFolder();
  const [vault, state] = [path.join(folder, 'vault'), path.join(folder, 'state')];
  fs.mkdirSync(vault);
  saveFiles(vault, files);
  const redis = settings.REDIS_URL ? undefined : await startRedis();
  const port = settings.LETTUCE_PORT ?? (await freePort());
  const env = {
    ...process.env,
    XDG_STATE_HOME: path.join(folder, 'home'),
    LETTUCE_VAULT: vault,
    LETTUCE_STATE_DIR: state,
    LETTUCE_PORT: String(port),
    LETTUCE_ADMIN_TOKEN: ADMIN_TOKEN,
    LETTUCE_RATE_LIMIT: '0',
    REDIS_URL: redis?.url,
    ...settings,
  };
  const started: Running[] = [];
  const start = (role: 'worker' | 'gateway', more: Record<string, string> = {}) => {
    started.push(launch(process.execPath, [CLI, role], { ...env, ...more }));
    return started.at(-1)!;
  };

  const lettuce = {
    ...clientOf(`http://127.0.0.1:${port}`),
    vault,
    state,
    env,
    adminToken: ADMIN_TOKEN,
    worker: start('worker'),
    gateway: start('gateway'),
    /** One more process, which `stop` ends too. */
    start,
    output: () => started.map((running) => running.output()).join(''),
    save: (contents: Files) => saveFiles(vault, contents),
    /** Leaves only these files in the vault. */
    replaceFiles(contents: Files) {
      for (const name of fs.readdirSync(vault)) {
        if (name !== '.lettuce') fs.rmSync(path.join(vault, name), { recursive: true });
      }
      saveFiles(vault, contents);
    },
    read: (note: string) => fs.readFileSync(path.join(vault, note), 'utf8'),
    notes: () => readFiles(vault),
    async stop() {
      await Promise.all(started.map((running) => running.end()));
      await redis?.stop();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
  await lettuce.ready().catch(async (error) => {
    await lettuce.stop();
    throw new Error(`Lettuce did not start: ${error.message}\n${lettuce.output()}`);
  });
  return lettuce;
}

export function clientOf(url: string, adminToken = ADMIN_TOKEN) {
  async function http(
    method: string,
    route: string,
    token?: string,
    sent?: unknown,
  ): Promise<Answer> {
    const { pathname, search } = new URL(url + route);
    const json = sent === undefined ? undefined : JSON.stringify(sent);
    // Node itself gives no length to the body of a DELETE.
    const headers =
      json === undefined
        ? undefined
        : { 'content-type': 'application/json', 'content-length': `${Buffer.byteLength(json)}` };
    const { status, body } = await send(url, {
      method,
      path: pathname + search,
      token,
      headers,
      body: json,
    });
    return { status, body };
  }
  const admin = (method: string, route: string, body?: unknown) =>
    http(method, `/v1/admin${route}`, adminToken, body);
  const tool = (token: string, name: string, args: unknown = {}) =>
    http('POST', `/v1/tools/${name}`, token, args);

  return {
    url,
    http,
    admin,
    tool,
    accept: (id: string, body = {}) => admin('POST', `/proposals/${id}/accept`, body),
    key: async (label: string, mode = 'propose', rules?: Record<string, string>): Promise<string> =>
      bodyOf(await admin('POST', '/keys', { label, mode, rules: rules && listed(rules) })).token,
    /** Files a proposal and gives its id. */
    propose: async (token: string, name: string, args: unknown): Promise<string> =>
      bodyOf(await tool(token, name, args)).id,
    /** Waits until the index has what is on disk. Renaming a tag compares the two first. */
    indexed: async (token: string) =>
      void bodyOf(await tool(token, 'rename_tag', { tag: 'none', newTag: 'other' })),
    ready: () =>
      eventually(async () => {
        const health = bodyOf(await http('GET', '/health'));
        if (health.index !== 'ready') throw new Error(JSON.stringify(health));
      }, 45_000),
  };
}

/** The body of an answer that must be a success. */
export function bodyOf({ status, body }: Answer) {
  if (status >= 300) throw new Error(`${status} ${JSON.stringify(body)}`);
  return body;
}

/** Such as `200 applied` or `403 forbidden`. */
export function codeOf({ status, body }: Answer) {
  return `${status} ${body.error?.code ?? body.status}`;
}

/** One of the `changes` of `apply_changes`. */
export function step(tool: string, args: object) {
  return { tool, arguments: args };
}

/** Folder rules as the admin API takes them. */
export function listed(rules: Record<string, string>) {
  return Object.entries(rules).map(([folder, access]) => ({ folder, access }));
}
