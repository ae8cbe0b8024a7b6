// npm run bench -- [--vault DIR] [--short] [--plot FILE]. bench/README.md has the method.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startFloor } from './floor.mjs';
import { connectLettuce, connectPeer, installPeer } from './mcp.mjs';
import { Report } from './report.mjs';
import { largeReviews, warningsOfAnEdit } from './reviews.mjs';
import { serve } from './served.mjs';
import { copied, generated, noteAt, restorePending, variedEdits } from './subject.mjs';
import { median, sideBySide, timed } from './timing.mjs';
import {
  crowd,
  everyday,
  floorCrowd,
  idleCpu,
  renamed,
  renames,
  replaceAll,
} from './workloads.mjs';

const { values: options } = parseArgs({
  options: { vault: { type: 'string' }, short: { type: 'boolean' }, plot: { type: 'string' } },
});
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lettuce-bench-')));
const report = new Report();
const subject = options.vault
  ? copied(`${folder}/vault`, path.resolve(options.vault))
  : generated(`${folder}/vault`, 6500);
const notes = subject.paths.length + 1;
let lettuce;

try {
  installPeer(`${folder}/peer`);
  await starting();
  await justAfterStart();
  await againstThePeer();
  await againstTheFloor();
  await warningsOfAnEdit(report, lettuce, subject);
  await moving();
  report.add('Memory after all the above', lettuce.megabytes(), 'MB', { max: 350 });
  report.add('CPU when idle', await idleCpu(lettuce), '%', { max: 1 });
  report.add('Memory when idle', lettuce.megabytes(), 'MB', { max: 350 });
  if (!options.vault) await wholeJobs();
  if (!options.vault) await largeReviews(report, folder, options.short ? 6500 : 65_000);
  if (!options.short && !options.vault) await tenTimesLarger();
  if (!options.short) await lasting();
} finally {
  await lettuce?.stop();
  fs.rmSync(folder, { recursive: true, force: true });
}
const [{ model }] = os.cpus();
console.log(`\n${report.table()}\n`);
console.log(`${notes} notes; ${os.cpus().length} × ${model}; Node ${process.version}`);
if (options.plot) fs.writeFileSync(options.plot, report.plot());

async function starting() {
  // Files saved a moment ago are read twice, in case they change within one tick of the clock.
  await sleep(2500);
  const first = await serve(subject.root, folder);
  report.add('Start: serving', first.servingMs, 'ms', { max: 3000 });
  report.add('First index, counted from the start', first.indexedMs, 'ms', { max: 6000 });
  subject.indexPace = indexPace(first, subject);
  await first.stop();
  lettuce = await serve(subject.root, folder);
  report.add('Restart: serving, with the index current', lettuce.indexedMs, 'ms', { max: 3000 });
}

function indexPace({ indexedMs, servingMs, indexedBeforeServing }, { paths }) {
  return ((indexedMs - servingMs) * 1000) / (paths.length + 1 - indexedBeforeServing);
}

/** The first calls that Lettuce, the peer and the floor get, with no warm-up for any of them. */
async function justAfterStart() {
  const edits = variedEdits(subject, 200);
  const token = await lettuce.key('first');
  const floor = await startFloor(folder);
  const ours = await connectLettuce(lettuce.url, token);
  const peer = await connectPeer(subject.root, `${folder}/peer`);
  const ids = [];
  const works = {
    peer: (n) => peer.call('read_note', { path: edits[n].path }),
    read: (n) => ours.call('read_note', { path: edits[n].path }),
    floor: (n) => floor.command(edits[n].text),
    async propose(n) {
      const args = { path: edits[n].path, edits: edits[n].edits };
      ids[n] = (await lettuce.tool(token, 'apply_edits', args)).id;
    },
    accept: (n) => lettuce.accept(ids[n]),
  };
  try {
    const ms = await sideBySide(works, edits.length, { warmUp: 0 });
    const first = `The first ${edits.length}`;
    const against = ['floor', ms.floor];
    report.add(`${first}: read_note over MCP`, ms.read, 'ms', {
      against: ['peer', ms.peer],
      max: 2.5,
    });
    report.add(`${first}: propose over HTTP`, ms.propose, 'ms', { against, max: 2.5 });
    report.add(`${first}: accept over HTTP`, ms.accept, 'ms', { against, max: 3.5 });
  } finally {
    await Promise.all([floor.stop(), ours.close(), peer.close()]);
  }
}

async function againstThePeer() {
  const clients = {
    ours: await connectLettuce(lettuce.url, await lettuce.key('reader')),
    peer: await connectPeer(subject.root, `${folder}/peer`),
  };
  const both = (tool, argsOf) => ({
    ours: (n) => clients.ours.call(tool, argsOf(n)),
    peer: (n) => clients.peer.call(tool, argsOf(n)),
  });
  const read = await sideBySide(
    both('read_note', (n) => ({ path: noteAt(subject, n) })),
    2000,
  );
  const { queries } = subject;
  const search = await sideBySide(
    both('search_notes', (n) => ({ query: queries[n % queries.length], limit: 10 })),
    queries.length,
  );
  const peer = ({ peer: ms }) => ['peer', ms];
  report.add('search_notes over MCP', search.ours, 'ms', {
    against: peer(search),
    min: 100,
    faster: true,
  });
  report.add('read_note over MCP', read.ours, 'ms', { against: peer(read), max: 2.5 });
  await Promise.all([clients.ours.close(), clients.peer.close()]);
}

async function againstTheFloor() {
  const floor = await startFloor(folder);
  try {
    const { propose, accept } = await everyday(lettuce, subject);
    const ms = await sideBySide({ floor: () => floor.command(), propose, accept }, 1000);
    const against = ['floor', ms.floor];
    report.add('Propose over HTTP', ms.propose, 'ms', { against, max: 2.5 });
    report.add('Accept over HTTP', ms.accept, 'ms', { against, max: 3.5 });
    await sleep(3000);
    const crowded = { against: ['floor', await floorCrowd(floor, 3000)], min: 0.5 };
    report.add('32 agents proposing', await crowd(lettuce, subject, 3000), 'a second', crowded);
    const rate = await crowd(lettuce, subject, 2000, 'accept');
    report.add('The same, each accepted at once', rate, 'a second', crowded);
  } finally {
    await floor.stop();
  }
}

async function moving() {
  const token = await lettuce.key('mover');
  await sleep(3000);
  const ordinary = await renames(lettuce, token, subject.paths.splice(-15));
  report.add('An ordinary move', ordinary.ms, 'ms', { max: 100 });
  const { hub } = subject;
  const { ms, rewritten } = await renames(lettuce, token, [
    hub,
    renamed(hub),
    renamed(renamed(hub)),
  ]);
  const work = `A move with ${rewritten.length.toLocaleString('en')} linking notes`;
  report.add(work, ms, 'ms', { max: 4000 });
  fs.cpSync(subject.root, `${folder}/copy`, { recursive: true });
  await replaceAll(`${folder}/copy`, rewritten);
  const against = ['as many replaces', await replaceAll(`${folder}/copy`, rewritten)];
  report.add('The same, against durable replaces', ms, 'ms', { against, max: 4 });
}

/** On a vault of its own, so that the rows after these are measured as before. */
async function wholeJobs() {
  const { root, paths } = generated(`${folder}/jobs`, 6500);
  const tagged = paths.slice(-2000);
  for (const note of tagged) {
    const text = fs.readFileSync(`${root}/${note}`, 'utf8');
    const opened = text.startsWith('---\n') ? text.slice(4) : `---\n${text}`;
    fs.writeFileSync(`${root}/${note}`, `---\nstage0: 1\n${opened}\n#job0\n`);
  }
  const gathered = paths.slice(0, 500).map((note) => `Job0/${path.basename(note)}`);
  fs.mkdirSync(`${root}/Job0`);
  gathered.forEach((note, n) => fs.renameSync(`${root}/${paths[n]}`, `${root}/${note}`));
  fs.cpSync(root, `${folder}/jobs copy`, { recursive: true });
  const served = await serve(root, folder);
  try {
    const token = await served.key('jobs');
    const jobs = [
      [
        'Renaming a tag in 2,000 notes',
        tagged,
        'rename_tag',
        (n) => ({ tag: `job${n}`, newTag: `job${n + 1}` }),
      ],
      [
        'Renaming a property in 2,000 notes',
        tagged,
        'rename_property',
        (n) => ({ key: `stage${n}`, newKey: `stage${n + 1}` }),
      ],
      [
        'Moving a folder of 500 notes',
        gathered,
        'move_note',
        (n) => ({ path: `Job${n}/`, newPath: `Job${n + 1}` }),
      ],
    ];
    for (const [work, files, tool, argsOf] of jobs) {
      const [accepts, replaces] = [[], []];
      await replaceAll(`${folder}/jobs copy`, files);
      for (let n = 0; n < 3; n += 1) {
        await sleep(4000);
        replaces.push(await replaceAll(`${folder}/jobs copy`, files));
        const { id } = await served.tool(token, tool, argsOf(n));
        accepts.push(await timed(() => served.accept(id)));
      }
      report.add(work, median(accepts), 'ms', {
        against: ['as many replaces', median(replaces)],
        max: 2,
      });
    }
  } finally {
    await served.stop();
  }
}

async function tenTimesLarger() {
  const large = generated(`${folder}/large`, 65_000);
  restorePending(large, 10_000);
  await sleep(2500);
  const second = await serve(large.root, folder);
  try {
    const against = ['usual size', subject.indexPace];
    report.add('65,000 notes: start', second.servingMs, 'ms', { max: 3000 });
    report.add('65,000 notes: indexing 1,000', indexPace(second, large), 'ms', {
      against,
      max: 1,
    });
    const agents = {
      usual: await everyday(lettuce, subject),
      large: await everyday(second, large),
    };
    const calls = ['read', 'propose', 'accept', 'list'];
    const works = Object.entries(agents).flatMap(([size, agent]) =>
      calls.map((call) => [`${size} ${call}`, agent[call]]),
    );
    const ms = await sideBySide(Object.fromEntries(works), 1000);
    for (const call of calls) {
      const target = { against: ['usual size', ms[`usual ${call}`]], max: 1.5 };
      report.add(`65,000 notes, 10,000 pending: ${call}`, ms[`large ${call}`], 'ms', target);
    }
    const move = await renames(second, agents.large.token, large.paths.slice(0, 9));
    report.add('65,000 notes: an ordinary move', move.ms, 'ms', { max: 450 });
    report.add('65,000 notes: memory', second.megabytes(), 'MB', { max: 600 });
  } finally {
    await second.stop();
  }
}

async function lasting() {
  const megabytes = [];
  for (let tenth = 0; tenth < 10; tenth += 1) {
    await crowd(lettuce, subject, 500, 'accept');
    await crowd(lettuce, subject, 9500, 'reject');
    megabytes.push(lettuce.megabytes());
  }
  console.error(`MB after each 10,000 commands: ${megabytes.map(Math.round).join(' ')}`);
  const against = ['after 20,000', megabytes[1]];
  report.add('Memory after 100,000 commands', megabytes[9], 'MB', { against, max: 1.1 });
}
