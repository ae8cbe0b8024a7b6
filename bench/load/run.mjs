// npm run bench:load. What one key can do to the others, and what folder rules cost.
// bench/README.md has the method.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Report } from '../speed/report.mjs';
import { serve } from '../speed/served.mjs';
import { generated, noteAt } from '../speed/subject.mjs';
import { median, sideBySide, timed } from '../speed/timing.mjs';

const MB = 1_000_000;
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lettuce-bench-')));
const report = new Report();
const parts = { folderRules, costlyCalls, largeRequests, namesakes };

try {
  for (const [name, part] of Object.entries(parts)) {
    if (process.argv.length === 2 || process.argv.includes(name)) await part(`${folder}/${name}`);
  }
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
console.log(`\n${report.table()}`);

async function serving(root, files, work, settings) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(`${root}/${name}`), { recursive: true });
    fs.writeFileSync(`${root}/${name}`, text);
  }
  // Files saved a moment ago are read twice, in case they change within one tick of the clock.
  await sleep(2500);
  const lettuce = await serve(root, folder, settings);
  await work(lettuce).finally(() => lettuce.stop());
}

async function folderRules(root) {
  const subject = generated(root, 6500);
  const tops = [...new Set(subject.paths.flatMap((note) => /^[^/]+(?=\/)/.exec(note) ?? []))];
  const rules = ['hidden', 'hidden', 'read', 'write'].map((access, n) => ({
    folder: tops[n],
    access,
  }));
  const isHidden = (note) => tops.slice(0, 2).some((top) => note.startsWith(`${top}/`));
  const visible = { paths: subject.paths.filter((note) => !isHidden(note)) };
  await serving(root, {}, async (lettuce) => {
    const free = await lettuce.key('free');
    const { token } = await lettuce.admin('POST', '/keys', { label: 'confined', rules });
    const { queries } = subject;
    for (const [tool, argsOf] of Object.entries({
      read_note: (n) => ({ path: noteAt(visible, n) }),
      search_notes: (n) => ({ query: queries[n % queries.length], limit: 10 }),
    })) {
      const as = (key) => (n) => lettuce.tool(key, tool, argsOf(n));
      const ms = await sideBySide({ free: as(free), confined: as(token) }, 4000);
      const target = { against: ['no rules', ms.free], max: 1.1 };
      report.add(`${tool} with four folder rules`, ms.confined, 'ms', target);
    }
  });
}

async function costlyCalls(root) {
  const numbered = (count, item) => Array.from({ length: count }, (_, n) => item(n)).join(' ');
  const files = {
    'Small.md': 'A note.\n',
    'Headings.md': `# Top\n${'a\n=\n'.repeat(1.2 * MB)}`,
    'Tags.md': numbered(550_000, (n) => `#t${n}`),
  };
  await serving(root, files, async (lettuce) => {
    const [hog, other] = [await lettuce.key('hog'), await lettuce.key('other')];
    // A note of this many blocks is refused, but only after the most parsing that any note gets.
    let appendsRun = 0;
    const append = () =>
      assert.rejects(
        lettuce.tool(hog, 'append_to_note', { path: 'Headings.md', heading: 'Top', content: 'x' }),
        ({ message }) => {
          // The others waited too long and never ran, so they held nothing up.
          if (/tooLarge/.test(message)) appendsRun += 1;
          return /tooLarge|rateLimited|unavailable/.test(message);
        },
      );
    const readTags = () => lettuce.tool(hog, 'read_note', { path: 'Tags.md', limit: 10 });
    const ids = [];
    for (let n = 0; n < 7; n += 1) {
      ids.push((await lettuce.tool(other, 'write_note', { path: `New ${n}`, content: 'x' })).id);
    }

    let isOver = false;
    const repeat = async (call) => {
      while (!isOver) await call();
    };
    const load = [...Array(15).fill(append), readTags].map(repeat);
    const reads = [];
    const reading = repeat(async () => {
      reads.push(await timed(() => lettuce.tool(other, 'read_note', { path: 'Small.md' })));
      await sleep(20);
    });
    const [accepts, overtaken] = [[], []];
    for (const id of ids) {
      await sleep(1500);
      const before = appendsRun;
      accepts.push(await timed(() => lettuce.accept(id)));
      overtaken.push(appendsRun - before);
    }
    isOver = true;
    await Promise.all([...load, reading]);
    console.error(`Accepts, in ms: ${accepts.map(Math.round).join(' ')}`);
    assert.ok(appendsRun >= ids.length);
    const waitedFor = Math.max(...overtaken);
    report.add('Under one costly key: an accept waits for', waitedFor, 'command', { max: 1 });
    report.add("Under one costly key: another's read", median(reads), 'ms', { max: 50 });
  });
}

async function largeRequests(root) {
  const [before, after] = ['a', 'b'].map((letter) => `${letter.repeat(79)}\n`.repeat(61_000));
  const edits = [
    { oldText: before, newText: after },
    { oldText: after, newText: 'Done.\n' },
  ];
  const names = Array.from({ length: 50 }, (_, n) => `Large ${n}.md`);
  const files = Object.fromEntries(names.map((name) => [name, before]));
  const settings = { NODE_OPTIONS: '--max-old-space-size=256' };
  const work = async (lettuce) => {
    const keys = await Promise.all(['a', 'b', 'c', 'd', 'e'].map(lettuce.key));
    const answers = await Promise.allSettled(
      names.map((name, n) =>
        lettuce.tool(keys[n % keys.length], 'apply_edits', { path: name, edits }),
      ),
    );
    const filed = answers.flatMap(({ value }) => value?.id ?? []);
    // A request's time can run out before it is read, before its key's turn, or in the queue.
    const timedOut = /rateLimited|too long|did not get to it in time/;
    for (const { reason } of answers) if (reason) assert.match(reason.message, timedOut);
    const { proposals } = await lettuce.admin('GET', '/proposals');
    assert.deepEqual(proposals.map(({ id }) => id).sort(), filed.sort());
    console.error(`${filed.length} of ${names.length} were filed. Any others ran out of time.`);
    const peak = lettuce.gatewayPeakMegabytes();
    report.add("50 requests of 15 MB at once: the gateway's peak", peak, 'MB', { max: 500 });
  };
  await serving(root, files, work, settings);
}

async function namesakes(root) {
  const notes = Array.from({ length: 10_000 }, (_, n) => [`f${n}/index.md`, '[[f6/index]]\n']);
  await serving(root, Object.fromEntries(notes), async (lettuce) => {
    const token = await lettuce.key('agent');
    const links = (note) => () => lettuce.tool(token, 'get_links', { path: note });
    const ms = await sideBySide({ leaf: links('f7/index.md'), hub: links('f6/index.md') }, 20, {
      block: 5,
    });
    report.add('10,000 namesakes: get_links', Math.max(ms.leaf, ms.hub), 'ms', { max: 50 });
    const times = [];
    for (const n of [10, 11, 12]) {
      const move = { path: `f${n}/index.md`, newPath: `f${n}/other.md` };
      times.push(
        await timed(async () => {
          const { id } = await lettuce.tool(token, 'move_note', move);
          await lettuce.admin('GET', `/proposals/${id}`);
          await lettuce.accept(id);
        }),
      );
    }
    report.add('10,000 namesakes: propose, review and accept a move', median(times), 'ms', {
      max: 1000,
    });
  });
}
