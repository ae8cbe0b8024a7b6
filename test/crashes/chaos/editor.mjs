// An editor that aims each save at the moment when the worker replaces the note. It learns of
// that from the staged file, whose name has the digest of the text to be replaced.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const vault = process.argv[2];
const armed = new Map();
const sleeper = new Int32Array(new SharedArrayBuffer(4));
/** From the staged file to the exchange. It is corrected after every save. */
let aimMs = 0.5;

const STYLES = {
  'truncate and write': ({ file, text, line }) => fs.writeFileSync(file, text + line),
  append: ({ file, line }) => fs.appendFileSync(file, line),
  'write and rename': ({ file }) => fs.renameSync(draftOf(file), file),
  'open and write later': async ({ file, text, line, laterMs }) => {
    const descriptor = fs.openSync(file, 'r+');
    await sleep(laterMs);
    fs.writeSync(descriptor, text + line, 0);
    fs.closeSync(descriptor);
  },
};

const draftOf = (file) => path.join(vault, `.draft-${path.basename(file)}`);

async function save(order) {
  if (order.style === 'write and rename') {
    fs.writeFileSync(draftOf(order.file), order.text + order.line);
  }
  Atomics.wait(sleeper, 0, 0, aimMs * order.spread);
  const early = fs.statSync(order.file).ino === order.inode;
  const start = performance.now();
  const saving = STYLES[order.style](order);
  aimMs = Math.min(5, Math.max(0.01, aimMs * (early ? 1.03 : 0.97)));
  await saving;
  process.send({ digest: order.digest, early, tookMs: performance.now() - start });
}

fs.watch(path.join(vault, '.lettuce/staging'), (_event, name) => {
  const order = armed.get(name?.split('.')[1]);
  if (order && armed.delete(order.digest)) void save(order);
});

process.on('message', ({ arm, disarm }) => {
  if (arm) armed.set(arm.digest, { ...arm, inode: fs.statSync(arm.file).ino });
  if (arm || armed.delete(disarm)) process.send({ digest: arm?.digest ?? disarm });
});
process.on('disconnect', () => process.exit());
