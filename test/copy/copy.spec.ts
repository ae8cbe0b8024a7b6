import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { type Files, readFiles } from '../system/files';
import { bodyOf, type Lettuce, listed, startLettuce } from '../system/lettuce';
import { eventually, scratchFolder } from '../system/processes';
import { changesOf, startRun, storedProposals } from './rig';

const LIST = 'one\ntwo\nthree\nfour\nfive\n';

let lettuce: Lettuce;
beforeAll(async () => (lettuce = await startLettuce()));
afterAll(() => lettuce.stop());

/** A key that sees only the folder of its own name. The tests' paths are within that folder. */
async function given(label: string, files: Files, rules: Record<string, string> = {}) {
  const inFolder = <Value>(named: Record<string, Value>) =>
    Object.fromEntries(
      Object.entries(named).map(([name, value]) => [name ? `${label}/${name}` : label, value]),
    );
  const rulesWith = (more: Record<string, string>) => ({
    '/': 'hidden',
    [label]: 'propose',
    ...inFolder(more),
  });
  lettuce.save(inFolder(files));
  const token = await lettuce.key(label, 'propose', rulesWith(rules));
  const proposals = () => storedProposals(lettuce, label);
  return {
    token,
    proposals,
    save: (more: Files) => lettuce.save(inFolder(more)),
    vault: () => readFiles(path.join(lettuce.vault, label)),
    setRules: async (more: Record<string, string>) =>
      bodyOf(await lettuce.admin('PATCH', `/keys/${label}`, { rules: listed(rulesWith(more)) })),
    /** Waits for the one proposal, and for that text in it. */
    proposed: (text = '') =>
      eventually(() => {
        expect(proposals()).toHaveLength(1);
        expect(JSON.stringify(proposals()[0])).toContain(text);
        return proposals()[0];
      }),
    async start(...reason: string[]) {
      const run = await startRun(lettuce, label, ...reason);
      return {
        ...run,
        sh: (command: string) => run.sh(`cd ${label}; ${command}`),
        holds: (held: Record<string, string>) => run.holds(inFolder(held)),
      };
    },
  };
}

const accept = async ({ id }: { id: string }) => bodyOf(await lettuce.accept(id));
const reject = async ({ id }: { id: string }) =>
  bodyOf(await lettuce.admin('POST', `/proposals/${id}/reject`, {}));
const mentions = (folder: string, text: string) =>
  Object.entries(readFiles(folder, { hidden: true })).flatMap(([name, content]) =>
    content.includes(text) ? name : [],
  );
const homeOf = ({ root }: { root: string }) => path.dirname(path.dirname(root));

it.concurrent(
  'files a folder that moves as one move, shows its links followed, and undoes it on a reject',
  async () => {
    const first = {
      'Trees/Oak.md': '[up](../Map.md)\n',
      'Trees/oak.png': 'png',
      'Map.md': '[[Moves/Trees/Oak]]\n',
    };
    const key = await given('Moves', first);
    const run = await key.start('Tidying');
    run.sh('mkdir Wood; mv Trees Wood/Old');
    const moved = {
      'Wood/Old/Oak.md': '[up](../../Map.md)\n',
      'Wood/Old/oak.png': 'png',
      'Map.md': '[[Moves/Wood/Old/Oak]]\n',
    };
    await run.holds(moved);
    expect(await key.proposed()).toMatchObject({
      reason: 'Tidying',
      folders: [{ path: 'Moves/Trees', newPath: 'Moves/Wood/Old' }],
      changes: [{ operation: 'move' }, { operation: 'move' }],
    });
    await reject(await key.proposed());
    await run.holds(first);
    await eventually(() => expect(run.sh('ls')).toBe('Map.md\nTrees\n'));

    run.sh('mkdir Wood; cp -r Trees Wood/Old; rm -r Trees');
    const { proposals } = await run.finish();
    await accept({ id: proposals[0] });
    expect(key.vault()).toEqual(moved);
  },
);

it.concurrent(
  'merges saves into the copy file by file, and keeps the text of a conflict',
  async () => {
    const key = await given('Saves', { 'a.md': LIST, 'b.md': LIST, 'c.md': 'c\r\n' });
    const run = await key.start();
    run.sh('for n in a b; do sed s/two/agent/ $n.md > new; mv new $n.md; done');
    await key.proposed('b.md');
    key.save({
      'a.md': LIST.replace('two', 'mine'),
      'b.md': `${LIST}six\n`,
      'c.md': null,
      'New/p.png': 'png',
    });
    const agents = LIST.replace('two', 'agent');
    await run.holds({ 'a.md': agents, 'b.md': `${agents}six\n`, 'New/p.png': 'png' });
    const proposal = await key.proposed('six');
    expect(proposal.changes.map(({ before }: any) => before)).toEqual([LIST, `${LIST}six\n`]);

    const split = await lettuce.admin('POST', `/proposals/${proposal.id}/split`, {
      paths: ['Saves/a.md'],
    });
    const [stale, fresh] = ['a.md', 'b.md'].map((name) =>
      key.proposals().find((each) => each.path.endsWith(name)),
    );
    expect(split.status).toBeLessThan(300);
    await accept(fresh);
    await reject(stale);
    await run.holds(key.vault());
    expect(await run.finish()).toEqual({ proposals: [], applied: [], notProposed: [] });
    expect(mentions(homeOf(run), 'one\\nagent\\nthree\\nfour\\nfive\\n"')).toEqual([]);
  },
);

it.concurrent('applies what lies in write folders, and names what cannot be proposed', async () => {
  const first = {
    'Log/day.md': 'day\n',
    'Ref/law.md': 'law\n',
    'Ref/old.md': 'old\n',
    'n.md': 'n\n',
  };
  const key = await given('Mixed', first, { Log: 'write', Ref: 'read' });
  const run = await key.start();
  run.sh(`echo more | tee -a Log/day.md Ref/law.md n.md; rm Ref/old.md; echo x > .env; echo x > 'a?.md'
    ln -s n.md link.md; printf '\\377' > latin.md; dd if=/dev/zero of=film.mov bs=1 count=1 seek=11000000 2>&1`);
  const outcome = await run.finish();
  expect(outcome.applied).toEqual(['Mixed/Log/day.md']);
  expect(outcome.notProposed.map(({ path: name, why }: any) => `${name.slice(6)}: ${why}`)).toEqual(
    [
      '.env: Its name starts with a dot.',
      expect.stringMatching(/^a\?.md: .* cannot be a new name/),
      'film.mov: It is larger than the limit of 10 MiB.',
      'latin.md: It has the name of a note, but is not UTF-8 text.',
      'link.md: It is a symlink.',
      expect.stringMatching(/^Ref\/law.md: This key may only read/),
      expect.stringMatching(/^Ref\/old.md: This key may only read/),
    ],
  );
  expect(key.vault()).toEqual({ ...first, 'Log/day.md': 'day\nmore\n' });
  expect(await key.proposed()).toMatchObject({ id: outcome.proposals[0], after: 'n\nmore\n' });
  expect(run.sh('cat Ref/law.md Ref/old.md')).toBe('law\nmore\nold\n');
});

it.concurrent(
  "follows the key's rules, and proposes no deletion for what leaves the copy",
  async () => {
    const first = { 'Diary/a.md': 'zqsecret\n', 'Diary/b.md': 'zqsecret too\n', 'n.md': 'n\n' };
    const key = await given('Rules', first);
    const run = await key.start();
    await key.setRules({ Diary: 'hidden' });
    await run.holds({ 'n.md': 'n\n' });
    await key.setRules({ Diary: 'read' });
    await run.holds(first);
    run.sh('echo mine >> Diary/a.md');
    await key.setRules({ Diary: 'hidden' });
    const { notProposed } = await run.finish();
    expect(run.sh('ls')).toBe('n.md\n');
    expect(key.proposals()).toEqual([]);
    const [kept] = /\S+(?=\.$)/.exec(notProposed[0].why)!;
    expect(fs.readFileSync(kept, 'utf8')).toBe('zqsecret\nmine\n');
    expect(mentions(homeOf(run), 'zqsecret')).toEqual([path.relative(homeOf(run), kept)]);
  },
);

it.concurrent("deletes the command's repositories when a text is rejected or hidden", async () => {
  const first = { 'Diary/a.md': 'a\n', 'Old/b.md': 'b\n', 'n.md': 'n\n', 'o.md': 'o\n' };
  const key = await given('History', { ...first, 'Private/c.md': 'c\n' }, { Private: 'hidden' });
  let run = await key.start();
  const commit = () =>
    run.sh('mkdir -p ../.git/objects Old/.hg; cat *.md | tee Old/.hg/all > ../.git/objects/all');
  const repositories = () => run.sh('find .. -name .git -o -name .hg | wc -l').trim();
  const move = (from: string, to: string) =>
    fs.renameSync(`${lettuce.vault}/History/${from}`, `${lettuce.vault}/History/${to}`);

  run.sh('echo accepted | tee -a n.md chart.png; echo kept > .env');
  commit();
  await run.finish();
  await accept(await key.proposed());
  move('o.md', 'p.md');
  key.save({ 'Diary/a.md': 'saved\n' });
  run = await key.start();
  expect(repositories()).toBe('2');

  run.sh('echo zqrejected >> n.md');
  commit();
  await reject(await key.proposed());
  await eventually(() => expect(mentions(homeOf(run), 'zqrejected')).toEqual([]));
  expect([repositories(), run.sh('cat .env')]).toEqual(['0', 'kept\n']);

  commit();
  move('p.md', 'Private/p.md');
  await eventually(() => expect(repositories()).toBe('0'));

  commit();
  run.sh('rm -r Diary');
  const { notProposed } = await run.finish();
  expect(notProposed).toContainEqual({ path: '.git', why: expect.stringContaining('is deleted') });
  await key.setRules({ Private: 'hidden', Diary: 'hidden' });
  run = await key.start();
  expect(repositories()).toBe('0');
  await run.finish();
});

it.concurrent(
  "deletes the command's repository when one of a note's two proposals is rejected",
  async () => {
    lettuce.save({ 'Twice/n.md': 'n\n' });
    const token = await lettuce.key('Twice', 'propose', { '/': 'hidden', Twice: 'propose' });
    const write = async (content: string) =>
      (await lettuce.tool(token, 'write_note', { path: 'Twice/n', content })).body;
    await write('first\n');
    const second = await write('zqsecond\n');
    const run = await startRun(lettuce, 'Twice');
    expect(run.sh('mkdir .git; tee .git/all < Twice/n.md')).toBe('zqsecond\n');

    await reject(second);
    await eventually(() => expect(mentions(homeOf(run), 'zqsecond')).toEqual([]));
    await run.finish();
  },
);

it.concurrent('never takes a deleted or replaced copy for a wish to delete the vault', async () => {
  const first = { 'a.md': 'a\n', 'b.md': 'b\n' };
  const key = await given('Gone', first, { '': 'write' });
  let run = await key.start();
  fs.rmSync(run.root, { recursive: true });
  await run.holds(first);
  expect((await run.finish()).problem.message).toMatch(/deleted, emptied or replaced/);

  // As a cleaner of caches may, between runs.
  run.sh('rm a.md');
  run = await key.start();
  await run.holds(first);
  fs.renameSync(run.root, `${run.root}.old`);
  execFileSync('cp', ['-R', `${run.root}.old`, run.root]);
  run.sh('rm a.md; echo older > b.md');
  expect((await run.finish()).problem.message).toMatch(/deleted, emptied or replaced/);
  expect(key.vault()).toEqual(first);
  expect(key.proposals()).toMatchObject([{ operation: 'modify', after: 'older\n' }]);
});

it.concurrent('proposes a merge of all the notes that there are', async () => {
  lettuce.save({ 'Left/a.md': 'ash\n', 'Right/b.md': 'birch\n' });
  await lettuce.key('Merger', 'propose', { '/': 'hidden', Left: 'propose', Right: 'propose' });
  const run = await startRun(lettuce, 'Merger');
  run.sh(
    '(echo Trees that grow here; cat Left/a.md Right/b.md) > Left/all.md; rm Left/a.md Right/b.md',
  );
  expect((await run.finish()).problem).toBeUndefined();
  const [{ changes }] = storedProposals(lettuce, 'Merger');
  expect(changes.map(({ path }: any) => path)).toEqual(
    expect.arrayContaining(['Left/a.md', 'Right/b.md']),
  );
});

const onLinux = process.platform === 'linux' ? it.concurrent : it.skip;

onLinux(
  'loses nothing of a program that holds a file open, or renames and rewrites one',
  async () => {
    const first = { 'log.md': LIST, 'a.md': 'tree\n', 'n.md': '[[Held/a]]\n' };
    const key = await given('Held', first);
    const run = await key.start();
    const script = 'exec 3>> log.md; echo open; read _; echo six >&3';
    const holder = spawn('sh', ['-c', script], { cwd: `${run.root}/Held` });
    await once(holder.stdout, 'data');
    key.save({ 'log.md': `zero\n${LIST}` });
    await run.holds({ ...first, 'log.md': `zero\n${LIST}` });
    // The two filings outlast the time for which a replaced file is kept anyway.
    run.sh('mv a.md b.md; sed -i s/tree/bush/ b.md; mkdir New; echo t > New/t.md');
    await key.proposed('t.md');
    run.sh('rm New/t.md');
    await eventually(() => expect(JSON.stringify(key.proposals())).not.toContain('t.md'));
    holder.stdin.end();
    await once(holder, 'exit');

    const { proposals, problem } = await run.finish();
    await accept({ id: proposals[0] });
    expect(problem).toBeUndefined();
    expect(run.sh('ls -d New')).toBe('New\n');
    expect(key.vault()).toEqual({
      'log.md': `zero\n${LIST}six\n`,
      'b.md': 'bush\n',
      'n.md': '[[Held/b]]\n',
    });
  },
);

it.concurrent(
  'refuses a second run at once, and keeps only unfiled work of a revoked key',
  async () => {
    const key = await given('Revoked', { 'a.md': 'a\n', 'b.md': 'b\n' });
    const run = await key.start();
    await expect(key.start()).rejects.toThrow(/Another `lettuce run` is using/);
    run.sh('echo more >> a.md');
    bodyOf(await lettuce.admin('DELETE', '/keys/Revoked'));
    await run.holds({ 'a.md': 'a\nmore\n' });
    const { problem } = await run.finish();
    expect(problem).toMatchObject({ code: 'keyNotFound', hint: expect.stringContaining(run.root) });
    await run.holds({ 'a.md': 'a\nmore\n' });

    await lettuce.key('Revoked', 'propose', { '/': 'hidden', Revoked: 'propose' });
    await (await key.start()).finish();
    expect(await key.proposed()).toMatchObject({ before: 'a\n', after: 'a\nmore\n' });
  },
);

it.concurrent(
  'shows proposals that came through the tools, and amends each file where it is',
  async () => {
    const twins = process.platform === 'linux' ? { 't.md': '', 'T.md': '' } : undefined;
    const key = await given('Tools', { 'a.md': LIST, 'p.png': 'old', ...twins });
    await lettuce.propose(key.token, 'append_to_note', { path: 'Tools/a.md', content: 'six' });
    const run = await key.start();
    run.sh('echo seven | tee -a *.md; mv p.png q.png; printf new > q.png');
    // As `git clean` does.
    run.sh('rm ../.lettuce-copy');
    const { proposals, problem } = await run.finish();
    expect([proposals.length, problem]).toEqual([2, undefined]);
    const amended = key.proposals().find(({ tool }) => tool === 'append_to_note');
    expect(amended.after).toMatch(/six\nseven\n$/);
    for (const proposal of key.proposals()) await accept(proposal);
    await run.holds(key.vault());
    expect(key.vault()['q.png']).toBe('new');
  },
);

it.concurrent('follows no symlink in the copy, even one that comes and goes', async () => {
  const outside = scratchFolder();
  const theirs = { 'n.md': 'zqoutside\n', 'gone.md': 'zqoutside\n', 'Sub/only.md': 'zqoutside\n' };
  fs.mkdirSync(`${outside}/Sub`);
  for (const [name, text] of Object.entries(theirs)) fs.writeFileSync(`${outside}/${name}`, text);
  const key = await given('Links', {
    'f.md': 'f\n',
    'Dir/n.md': 'n\n',
    'Dir/gone.md': 'g\n',
    'Flip/n.md': 'flip\n',
    'ok.md': '',
  });
  const run = await key.start();
  run.sh(
    `rm -r f.md Dir; ln -s ${outside}/n.md f.md; ln -s ${outside} Dir; ln -s ${outside} New; ln -s ${outside}/made.md new.md`,
  );
  const flip = `const fs = require('fs'); fs.symlinkSync(process.argv[1], '.link');
    const swap = (from, to) => { try { fs.renameSync(from, to); } catch {} };
    setInterval(() => { swap('Flip', '.real'); swap('.link', 'Flip'); fs.statSync('.'); setImmediate(() => { swap('Flip', '.link'); swap('.real', 'Flip'); }); }, 1);`;
  const flipper = spawn(process.execPath, ['-e', flip, outside], { cwd: `${run.root}/Links` });
  try {
    key.save({
      'f.md': 'saved\n',
      'Dir/n.md': 'saved\n',
      'Dir/gone.md': null,
      'New/a.md': 'saved\n',
      'new.md': 'saved\n',
    });
    for (let round = 0; round < 8; round++) {
      key.save({ 'Flip/n.md': `${round}\n`, [`Flip/${round}.md`]: 'saved\n', 'ok.md': `${round}` });
      await eventually(() =>
        expect(fs.readFileSync(`${run.root}/Links/ok.md`, 'utf8')).toBe(`${round}`),
      );
    }
    const { notProposed } = await run.finish();
    const links = ['Dir', 'f.md', 'New', 'new.md'].map((name) => ({
      path: `Links/${name}`,
      why: 'It is a symlink.',
    }));
    expect(notProposed).toEqual(expect.arrayContaining(links));
  } finally {
    flipper.kill();
  }
  expect(readFiles(outside, { hidden: true })).toEqual(theirs);
  expect(JSON.stringify(key.proposals())).not.toMatch(/zqoutside|only\.md/);
  expect(
    key
      .proposals()
      .flatMap(changesOf)
      .filter((change) => !change.path.includes('Flip')),
  ).toEqual([]);
  fs.rmSync(outside, { recursive: true });
});

it('takes an emptied copy for no wish either, and files work once the server is back', async () => {
  await lettuce.key('Everything');
  const run = await startRun(lettuce, 'Everything');
  run.sh('rm -r ./*');
  await run.holds(lettuce.notes());
  await lettuce.gateway.end();
  run.sh('echo memo > Memo.md');
  lettuce.save({ 'Meanwhile.md': 'saved\n' });
  lettuce.start('gateway');
  await run.holds({ ...lettuce.notes(), 'Memo.md': 'memo\n' });
  await eventually(() =>
    expect(storedProposals(lettuce, 'Everything')).toMatchObject([{ path: 'Memo.md' }]),
  );
  await run.finish();
  expect(lettuce.output()).not.toMatch(/error/i);
});
