// The floor: a bare BullMQ round trip to another process, which replaces one file durably.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Queue, QueueEvents, Worker } from 'bullmq';
import { findRedisServer } from '../../dist/apps/cli/src/serve/find-redis.js';
import { privateRedis } from '../../dist/apps/cli/src/serve/private-redis.js';
import { until } from './served.mjs';
import { replaceDurably } from './timing.mjs';

const SELF = fileURLToPath(import.meta.url);
const USUAL_TEXT = 'A line of a note.\n'.repeat(128);

export async function startFloor(folder) {
  const redis = privateRedis(await findRedisServer());
  const server = redis.launch();
  const connection = { path: new URL(redis.url).pathname };
  await until(() => fs.existsSync(connection.path));
  const worker = fork(SELF, [connection.path, `${folder}/floor.md`]);
  await once(worker, 'message');

  const queue = new Queue('floor', { connection });
  const events = new QueueEvents('floor', { connection, lastEventId: '0' });
  const waiting = new Map();
  events.on('completed', ({ jobId }) => waiting.get(jobId)());
  await events.waitUntilReady();
  return {
    async command(text = USUAL_TEXT) {
      const jobId = randomUUID();
      const done = new Promise((resolve) => waiting.set(jobId, resolve));
      await Promise.all([queue.add('replace', { text }, { jobId, removeOnComplete: true }), done]);
      waiting.delete(jobId);
    },
    async stop() {
      await Promise.all([queue.close(), events.close()]);
      for (const child of [worker, server]) child.kill('SIGKILL');
      fs.rmSync(redis.folder, { recursive: true, force: true });
    },
  };
}

if (process.argv[1] === SELF) {
  const [path, file] = process.argv.slice(2);
  const replace = async ({ data }) => replaceDurably(file, data.text);
  await new Worker('floor', replace, { connection: { path } }).waitUntilReady();
  process.on('disconnect', () => process.exit());
  process.send('ready');
}
