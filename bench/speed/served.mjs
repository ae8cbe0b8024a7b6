// `lettuce serve` on a vault, with clients for it and a view of its processes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));
const ADMIN_TOKEN = 'admin-token-for-the-benchmark';

export async function until(check, ms = 600_000) {
  for (const end = Date.now() + ms; !(await check()); await sleep(25)) {
    if (Date.now() > end) throw new Error(`Gave up waiting for ${check}`);
  }
}

export async function serve(vault, folder, settings = {}) {
  const port = await freePort();

  const env = {
    ...process.env,
    REDIS_URL: '',
    XDG_STATE_HOME: folder,
    LETTUCE_STATE_DIR: `${vault}-state`,
    LETTUCE_PORT: String(port),
    LETTUCE_ADMIN_TOKEN: ADMIN_TOKEN,
    LETTUCE_RATE_LIMIT: '0',
    LETTUCE_LOG_LEVEL: 'warn',
    ...settings,
  };
  const started = performance.now();
  const stdio = ['ignore', 'ignore', 'inherit'];
  const child = spawn(process.execPath, [CLI, 'serve', vault], { env, stdio });
  const kill = () => child.kill('SIGTERM');
  process.on('exit', kill);

  const request = clientFor(port);
  const health = () => request('GET', '/health').catch(() => undefined);
  let first;
  await until(async () => (first = await health()), 30_000);
  const servingMs = performance.now() - started;
  await until(async () => (await health())?.index === 'ready');
  const admin = (method, route, body) => request(method, `/v1/admin${route}`, ADMIN_TOKEN, body);
  return {
    url: `http://127.0.0.1:${port}`,
    servingMs,
    indexedMs: performance.now() - started,
    indexedBeforeServing: first.indexProgress?.done ?? 0,
    admin,
    tool: (token, name, args = {}) => request('POST', `/v1/tools/${name}`, token, args),
    key: async (label) => (await admin('POST', '/keys', { label })).token,
    gatewayPeakMegabytes: () => peakMegabytesOf(family(child.pid), 'gateway'),
    accept: (id) => admin('POST', `/proposals/${id}/accept`, {}),
    megabytes: () => family(child.pid).reduce((sum, { kilobytes }) => sum + kilobytes, 0) / 1024,
    cpuMs: () => family(child.pid).reduce((sum, { pid }) => sum + cpuMsOf(pid), 0),
    async stop() {
      process.off('exit', kill);
      kill();
      await once(child, 'exit');
    },
  };
}

/** Over kept-alive connections. Any refusal throws, so that no failure is timed as a success. */
function clientFor(port) {
  const agent = new http.Agent({ keepAlive: true });
  return (method, path, token, body) =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const options = { host: '127.0.0.1', port, method, path, agent, headers };
      const request = http.request(options, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (part) => (text += part));
        response.on('end', () => {
          if (response.statusCode < 300) resolve(JSON.parse(text));
          else reject(new Error(`${method} ${path}: ${text}`));
        });
      });
      request.on('error', reject).end(body && JSON.stringify(body));
    });
}

/** A process and its children, with their resident memory. */
function family(parent) {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, ppid]) => pid === parent || ppid === parent)
    .map(([pid, , kilobytes]) => ({ pid, kilobytes }));
}

/** NaN where there is no /proc. */
function peakMegabytesOf(processes, role) {
  if (process.platform !== 'linux') return NaN;
  const read = (pid, file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const { pid } = processes.find((each) => read(each.pid, 'cmdline').includes(role));
  return Number(/VmHWM:\s+(\d+)/.exec(read(pid, 'status'))[1]) / 1024;
}

/** NaN where there is no /proc. */
function cpuMsOf(pid) {
  if (process.platform !== 'linux') return NaN;
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
