import fs from 'node:fs';
import path from 'node:path';

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/**
 * The median milliseconds of each named piece of work. They take turns in blocks, so that a slow
 * spell of the machine falls on all of them alike. The `warmUp` runs before them are not timed.
 */
export async function sideBySide(works, runs, { block = 25, warmUp = Math.ceil(runs / 4) } = {}) {
  const times = Object.fromEntries(Object.keys(works).map((name) => [name, []]));
  for (let start = 0; start < warmUp + runs; start += block) {
    for (const [name, work] of Object.entries(works)) {
      for (let run = start; run < Math.min(start + block, warmUp + runs); run += 1) {
        const ms = await timed(() => work(run));
        if (run >= warmUp) times[name].push(ms);
      }
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)]));
}

/** Commands a second, with `clients` callers that each wait for an answer before going on. */
export async function throughput(clients, rounds, round, commandsInRound = 1) {
  const client = async (_, number) => {
    for (let count = 0; count < rounds; count += 1) await round(number, count);
  };
  const ms = await timed(() => Promise.all(Array.from({ length: clients }, client)));
  return (clients * rounds * commandsInRound * 1000) / ms;
}

/** The least that makes a new text durable: write, sync, rename, sync the folder. */
export function replaceDurably(file, text) {
  fs.writeFileSync(`${file}.tmp`, text, { flush: true });
  fs.renameSync(`${file}.tmp`, file);
  const folder = fs.openSync(path.dirname(file), 'r');
  fs.fsyncSync(folder);
  fs.closeSync(folder);
}
