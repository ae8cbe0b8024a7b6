// Each note has a word of its own, so the test can tell whose text an answer holds wherever it lies.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { seeded } from '../crashes/chaos/random';
import { readFiles } from '../system/files';
import { bodyOf, type Lettuce, startLettuce } from '../system/lettuce';

const SEED = Number(process.env.LETTUCE_SEED ?? 1);
const [ROUNDS, STEPS] = [process.env.LETTUCE_SOAK ? 40 : 2, 20];

let lettuce: Lettuce;
let mover: string;
beforeAll(async () => {
  lettuce = await startLettuce();
  mover = await lettuce.key('mover');
});
afterAll(() => lettuce.stop());

const at = (path: string) => `${lettuce.vault}/${path}`;
const wordsIn = (text: string): string[] => text.match(/\b(?:secret|open)\d+x/g) ?? [];

test.each(Array.from({ length: ROUNDS }, (_, round) => SEED * 1000 + round))(
  'no hidden text is given before its release, and no other is withheld (seed %i)',
  async (seed) => {
    const { pick } = seeded(Math.imul(seed, 0x9e3779b9));
    let serial = seed * 1000;
    const name = () => `n${(serial += 1)}`;
    const note = (kind: string) => `The note ${kind}${(serial += 1)}x, by [us](../Home.md).\n`;
    const notes = () => readFiles(lettuce.vault) as Record<string, string>;
    const paths = (kind = '') =>
      Object.entries(notes()).flatMap(([path, text]) => (text.includes(kind) ? path : []));
    const foldersOf = (some: string[]) => [...new Set(some.map(dirname))];
    const folder = () => pick(foldersOf(paths()).filter((each) => each !== '.'));
    /** A note that is put among hidden ones is hidden with them, so an open one goes beside its like. */
    const placeFor = (path: string) => {
      const isSecret = paths('secret').some((each) => each === path || each.startsWith(`${path}/`));
      const isOpen = paths('open').some((each) => each === path || each.startsWith(`${path}/`));
      const places = foldersOf(paths(isSecret && !isOpen ? '' : 'open'));
      const outside = places.filter((each) => !`${each}/`.startsWith(`${path}/`));
      const place = `${pick([...outside, '.', name()])}/${name()}`.replace(/^\.\//, '');
      return path.endsWith('.md') ? `${place}.md` : place;
    };

    const first = { 'Home.md': note('open') };
    for (const each of ['Journal', 'Journal/Old', 'Work/Private', 'Work', 'Inbox']) {
      const kind = /Journal|Private/.test(each) ? 'secret' : 'open';
      for (const file of [name(), name()]) first[`${each}/${file}.md`] = note(kind);
    }
    lettuce.replaceFiles(first);
    const label = `key${seed}`;
    const token = await lettuce.key(label, 'propose', {
      Journal: 'hidden',
      'Work/Private': 'hidden',
    });
    const released = new Set<string>();
    const release = (path: string) => {
      const below = Object.entries(notes()).filter(([each]) => `${each}/`.startsWith(`${path}/`));
      for (const word of below.flatMap(([, text]) => wordsIn(text))) released.add(word);
    };
    const backups = [notes()];

    const byHand = (transfer: (from: string, to: string) => void) => () => {
      const from = (pick([true, false]) && folder()) || pick(paths());
      const to = placeFor(from);
      fs.mkdirSync(dirname(at(to)), { recursive: true });
      transfer(at(from), at(to));
      return `${from} to ${to}`;
    };
    const handMoves = {
      move: byHand(fs.renameSync),
      copyThenDelete: byHand((from, to) => {
        fs.cpSync(from, to, { recursive: true });
        fs.rmSync(from, { recursive: true });
      }),
      restore: () => lettuce.replaceFiles(pick(backups)),
    };
    const accept = async (tool: string, args: object) => {
      const id = await lettuce.propose(mover, tool, args);
      const { revealedTo } = bodyOf(await lettuce.admin('GET', `/proposals/${id}`));
      bodyOf(await lettuce.accept(id));
      return revealedTo.includes(label);
    };
    const steps: Record<string, () => unknown> = {
      ...handMoves,
      async restart() {
        await lettuce.worker.end(pick(['SIGTERM', 'SIGKILL']));
        const done = [1, 2].map(() => pick(Object.values(handMoves))());
        await check('stopped');
        lettuce.worker = lettuce.start('worker');
        await lettuce.ready();
        return done;
      },
      async acceptedMove() {
        const from = (pick([true, false]) && folder()) || pick(paths());
        const to = placeFor(from);
        const path = from.endsWith('.md') ? from : `${from}/`;
        if (await accept('move_note', { path, newPath: to })) release(to);
        // A daily-notes plugin makes the folder again.
        lettuce.save({ [`Journal/${name()}.md`]: note('secret') });
        return `${from} to ${to}`;
      },
      async lateSave() {
        const path = pick(paths());
        const file = fs.openSync(at(path), 'a');
        await accept('append_to_note', { path, content: 'Proposed.' });
        fs.writeSync(file, 'Saved late.\n');
        fs.closeSync(file);
        return path;
      },
      saveByRenaming() {
        const path = pick(paths());
        fs.writeFileSync(at('.saving'), `${notes()[path]}Edited.\n`);
        fs.renameSync(at('.saving'), at(path));
        return path;
      },
      async show() {
        const { keys } = bodyOf(await lettuce.admin('GET', '/keys'));
        const { stillHidden } = keys.find((key) => key.label === label);
        const path = pick<any>(stillHidden.filter((each) => fs.existsSync(at(each.path))))?.path;
        if (path) release(path);
        if (path) bodyOf(await lettuce.admin('PATCH', `/keys/${label}`, { show: [path] }));
        return path;
      },
    };

    const history: string[] = [];
    let secretsOutside = 0;
    async function check(moment: string) {
      const find = async () =>
        bodyOf(await lettuce.tool(token, 'find_lines', { pattern: 'note', limit: 200 }));
      const given = [await find()];
      let listing = JSON.stringify(given[0]);
      const withheld: string[] = [];
      for (const [path, text] of Object.entries(notes())) {
        const { status, body } = await lettuce.tool(token, 'read_note', { path });
        given.push(body);
        // The worker makes a late save's conflict copy in its own time, maybe after that listing.
        if (moment === 'indexed' && path.includes('(conflict') && !listing.includes(path)) {
          await lettuce.indexed(mover);
          given.push(await find());
          listing = JSON.stringify(given.at(-1));
        }
        const isListed = moment !== 'indexed' || listing.includes(path);
        if (text.includes('open') && (status === 403 || !isListed)) withheld.push(path);
        if (status === 403 && !/Journal|Private/.test(path)) secretsOutside += 1;
      }
      const leaked = wordsIn(JSON.stringify(given)).filter(
        (word) => word.startsWith('secret') && !released.has(word),
      );
      const story = [...history, moment].join('\n');
      expect({ story, leaked, withheld }).toEqual({ story, leaked: [], withheld: [] });
    }

    for (let step = 0; step < STEPS; step += 1) {
      const kind = pick(Object.keys(steps));
      history.push(`${kind}: ${await steps[kind]!()}`);
      await check('at once');
      await lettuce.indexed(mover);
      await check('indexed');
      backups.push(notes());
    }
    expect(secretsOutside).toBeGreaterThan(0);
    await lettuce.admin('DELETE', `/keys/${label}`);
  },
  180_000,
);
