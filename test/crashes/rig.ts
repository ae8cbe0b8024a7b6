import fs from 'node:fs';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { QUEUE_PREFIX } from '#queue';
import { type Lettuce, startLettuce } from '../system/lettuce';
import { eventually } from '../system/processes';
import { startRedisProcess } from '../system/redis';

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** Lettuce on a Redis that a test may kill, pause and look into, with a key of each kind. */
export async function startRig({ files, env }: Parameters<typeof startLettuce>[0] = {}) {
  const redis = await startRedisProcess(['--rdbcompression', 'no']);
  const lettuce = await startLettuce({ files, env: { ...env, REDIS_URL: redis.url } });
  const [proposer, writer] = [await lettuce.key('asks'), await lettuce.key('does', 'write')];
  return Object.assign(lettuce, {
    redis,
    proposer,
    writer,
    append: (path: string, content: string) =>
      lettuce.tool(writer, 'append_to_note', { path, content }),
    health: () => lettuce.http('GET', '/health'),
    inQueue: <T>(act: (queue: Queue, connection: Redis) => Promise<T>) =>
      inQueue(lettuce, redis.socket, act),
    /** Waits until so many commands wait in the queue. */
    queued: (count: number) =>
      inQueue(lettuce, redis.socket, (queue) =>
        eventually(async () =>
          expect(await queue.getJobCountByTypes('wait', 'prioritized')).toBe(count),
        ),
      ),
    /** The worker answers just before it finishes a job, and must not be paused in between. */
    async pauseWorker() {
      await inQueue(lettuce, redis.socket, (queue) =>
        eventually(async () => expect(await queue.getActiveCount()).toBe(0)),
      );
      lettuce.worker.child.kill('SIGSTOP');
    },
    async close() {
      await lettuce.stop();
      await redis.stop();
    },
  });
}

export async function inQueue<T>(
  { state }: Lettuce,
  socket: string,
  act: (queue: Queue, connection: Redis) => Promise<T>,
) {
  const { vaultId } = JSON.parse(fs.readFileSync(`${state}/state.json`, 'utf8'));
  const connection = new Redis({ path: socket, maxRetriesPerRequest: null });
  const queue = new Queue(vaultId, { connection, prefix: QUEUE_PREFIX, skipMetasUpdate: true });
  try {
    await queue.waitUntilReady();
    return await act(queue, connection);
  } finally {
    await queue.close();
    connection.disconnect();
  }
}

/** Collects a gateway's event stream until it ends. */
export async function followEvents(url: string, adminToken: string) {
  const headers = { authorization: `Bearer ${adminToken}` };
  const response = await fetch(`${url}/v1/admin/events`, { headers });
  const stream = { text: '', ended: false };
  void (async () => {
    for await (const chunk of response.body!) stream.text += Buffer.from(chunk).toString();
  })()
    .catch(() => {})
    .finally(() => (stream.ended = true));
  return stream;
}
