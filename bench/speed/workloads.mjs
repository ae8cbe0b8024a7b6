import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { noteAt } from './subject.mjs';
import { median, replaceDurably, throughput, timed } from './timing.mjs';

const AGENTS = 32;
let serial = 0;

/** An agent with five proposals pending, and its everyday calls over HTTP. */
export async function everyday(lettuce, subject) {
  const token = await lettuce.key(`everyday ${(serial += 1)}`);
  for (let n = 0; n < 5; n += 1) {
    await lettuce.tool(token, 'write_note', { path: `Waiting ${n}`, content: 'Pending.\n' });
  }
  const filed = [];
  return {
    token,
    read: (n) => lettuce.tool(token, 'read_note', { path: noteAt(subject, n) }),
    propose: async (n) => filed.push(await proposeEdit(lettuce, token, noteAt(subject, n))),
    accept: () => lettuce.accept(filed.shift()),
    list: () => lettuce.tool(token, 'list_my_proposals'),
  };
}

async function proposeEdit(lettuce, token, path) {
  const content = `A line that an agent added, number ${(serial += 1)}.`;
  return (await lettuce.tool(token, 'append_to_note', { path, content })).id;
}

/** Commands a second while 32 agents propose. With a `resolution`, each proposal gets it at once. */
export async function crowd(lettuce, subject, commands, resolution) {
  const labels = Array.from({ length: AGENTS }, () => `crowd ${(serial += 1)}`);
  const tokens = await Promise.all(labels.map(lettuce.key));
  const share = Math.floor(subject.paths.length / AGENTS);
  const left = [];
  const round = async (agent, count) => {
    const path = subject.paths[agent * share + (count % share)];
    const id = await proposeEdit(lettuce, tokens[agent], path);
    if (resolution) await lettuce.admin('POST', `/proposals/${id}/${resolution}`, {});
    else left.push(id);
  };
  const each = resolution ? 2 : 1;
  const rate = await throughput(AGENTS, Math.ceil(commands / AGENTS / each), round, each);
  while (left.length > 0)
    await lettuce.admin('POST', '/proposals/reject', { ids: left.splice(-1000) });
  await Promise.all(labels.map((label) => lettuce.admin('DELETE', `/keys/${encodeURI(label)}`)));
  return rate;
}

export function floorCrowd(floor, commands) {
  return throughput(AGENTS, Math.ceil(commands / AGENTS), () => floor.command());
}

/** The median accept of a rename, and the files that the last of them rewrote. */
export async function renames(lettuce, token, paths) {
  const times = [];
  let rewritten;
  for (const path of paths) {
    const { id } = await lettuce.tool(token, 'move_note', { path, newPath: renamed(path) });
    times.push(await timed(async () => ({ rewritten } = await lettuce.accept(id))));
    // What is left to tidy would be charged to the next.
    await sleep(rewritten.length > 100 ? 5000 : 100);
  }
  return { ms: median(times), rewritten };
}

export function renamed(path) {
  return path.replace(/\.md$/, ' too.md');
}

export function replaceAll(root, paths) {
  return timed(() => {
    for (const path of paths) replaceDurably(`${root}/${path}`, fs.readFileSync(`${root}/${path}`));
  });
}

/** The share of one core that all the processes use with nothing to do, in percent. */
export async function idleCpu(lettuce) {
  await sleep(10_000);
  const before = lettuce.cpuMs();
  // Long enough to include the sweep that looks for what the watcher missed.
  const ms = await timed(() => sleep(120_000));
  return ((lettuce.cpuMs() - before) * 100) / ms;
}
