import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { findRedisServer } from '../../apps/cli/src/serve/find-redis';
import { eventually, launch, type Running, scratchFolder } from './processes';

export interface TestRedis {
  url: string;
  stop(): Promise<void>;
}

/** From testcontainers where a Docker engine answers, else a private redis-server. */
export async function startRedis(): Promise<TestRedis> {
  if (spawnSync('docker', ['info'], { timeout: 5000 }).status !== 0) return startRedisProcess();
  const { GenericContainer, Wait } = await import('testcontainers');
  const container = await new GenericContainer('redis:7')
    .withCommand(['redis-server', '--save', '', '--appendonly', 'no'])
    .withExposedPorts(6379)
    .withWaitStrategy(Wait.forLogMessage('Ready to accept connections'))
    .start();
  return {
    url: `redis://${container.getHost()}:${container.getMappedPort(6379)}`,
    stop: async () => void (await container.stop()),
  };
}

/** Always a process, for tests that kill, pause or restart Redis. */
export async function startRedisProcess(extraArgs: string[] = []) {
  const program = await findRedisServer();
  const folder = scratchFolder();
  const socket = `${folder}/redis.sock`;
  const args = ['--port', '0', '--unixsocket', socket, '--save', '', '--dir', folder, ...extraArgs];
  const redis = {
    url: `unix://${socket}`,
    socket,
    process: undefined as unknown as Running,
    async start() {
      const running = (redis.process = launch(program, args));
      await eventually(() => {
        if (!/ready to accept/i.test(running.output())) throw new Error(running.output());
      });
    },
    async stop() {
      await redis.process.end();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
  await redis.start();
  return redis;
}
