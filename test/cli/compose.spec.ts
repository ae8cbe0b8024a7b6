// No container engine is needed: the commands in docker-compose.yml run as plain processes.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { findRedisServer } from '../../apps/cli/src/serve/find-redis';
import { eventually, freePort } from '../system/processes';
import { vaultWith } from './serving';
import { launch, run, scratch } from './terminal';

const file = fs.readFileSync(path.join(__dirname, '../../docker-compose.yml'), 'utf8');
const { redis, worker, gateway } = parse(file, { merge: true }).services;

test('only the gateway is published, on loopback, and only the worker can write the vault', () => {
  expect([redis.ports, worker.ports]).toEqual([undefined, undefined]);
  expect(gateway.ports).toEqual([expect.stringMatching(/^127\.0\.0\.1:/)]);
  expect(gateway.volumes).toEqual([{ ...worker.volumes[0], read_only: true }, worker.volumes[1]]);
});

test('its three commands, started in the worst order, do the main job', async () => {
  const [port, folder, vault] = [await freePort(), scratch(), vaultWith({ 'a.md': 'old\n' })];
  const container = (service: { environment: object }) => ({
    // Compose passes a setting that the person left out as empty.
    ...Object.fromEntries(Object.keys(service.environment).map((name) => [name, ''])),
    HOME: folder,
    XDG_STATE_HOME: scratch(),
    LETTUCE_VAULT: vault,
    LETTUCE_STATE_DIR: `${folder}/state`,
    LETTUCE_PORT: `${port}`,
    REDIS_URL: `unix://${folder}/redis.sock`,
  });
  const inGateway = container(gateway);
  const healthCheck = async () => (await run(inGateway, gateway.healthcheck.test.slice(2))).code;
  const services = [
    launch(inGateway, gateway.command.slice(1)),
    launch(container(worker), worker.command.slice(1)),
  ];
  await eventually(() => fetch(`http://127.0.0.1:${port}/health`));
  expect(await healthCheck()).toBe(1);

  const socket = ['--port', '0', '--unixsocket', `${folder}/redis.sock`];
  const server = spawn(await findRedisServer(), [...redis.command.slice(1), ...socket], {
    stdio: 'ignore',
  });
  try {
    await eventually(async () => expect(await healthCheck()).toBe(0));
    const key = (await run(inGateway, ['keys', 'create', 'agent'])).stdout.trim();
    await fetch(`http://127.0.0.1:${port}/v1/tools/write_note`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ path: 'a.md', content: 'new\n' }),
    });
    await run(inGateway, ['proposals', 'accept', '--all', '--agent', 'agent']);
    expect(fs.readFileSync(path.join(vault, 'a.md'), 'utf8')).toBe('new\n');

    for (const { pid } of services) process.kill(pid, 'SIGTERM');
    expect(await Promise.all(services.map(({ ended }) => ended))).toEqual([0, 0]);
  } finally {
    server.kill('SIGKILL');
  }
});
