import { Worker } from 'node:worker_threads';

const CHECK = `
  const { parentPort, workerData } = require('node:worker_threads');
  const { DatabaseSync } = require(workerData.sqlite);
  let db;
  try {
    db = new DatabaseSync(workerData.file, { readOnly: true, timeout: 5000 });
    db.prepare('SELECT format FROM state').get();
    parentPort.postMessage(db.prepare('PRAGMA quick_check(1)').get().quick_check === 'ok');
  } catch {
    parentPort.postMessage(false);
  } finally {
    db?.close();
  }
`;

/**
 * Reads the whole index, so it runs on a thread of its own; and on a connection of its own,
 * as pages in the writer's cache would hide damage on the disk.
 */
export function isDamaged(file: string): Promise<boolean> {
  return new Promise((resolve) => {
    const workerData = { file, sqlite: require.resolve('@photostructure/sqlite') };
    let damaged = false;
    new Worker(CHECK, { eval: true, workerData, execArgv: [] })
      .on('message', (isSound: boolean) => (damaged = !isSound))
      .on('error', () => undefined)
      .on('exit', () => resolve(damaged));
  });
}
