import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startLettuce } from './system/lettuce';
import { eventually, scratchFolder } from './system/processes';

const MAIN = join(__dirname, '../examples/tag-curator/main.mjs');
const TAGGED = '---\ntags:\n  - garden\n---\n';

let lettuce, key, scratch;

beforeAll(async () => {
  scratch = scratchFolder();
  lettuce = await startLettuce({
    files: {
      'Roses.md': `${TAGGED}Prune in March.\n`,
      'Tulips.md': 'Plant in October. #garden #bulbs\n',
      'Garden plan.md': 'Beds and paths.\n',
      'Garden party.md': 'Guests and bulbs, bulbs, bulbs.\n',
      'Weekend.md': 'Dig the garden, weed the garden, sit in the garden.\n',
      'Errands.md': 'The garden centre. `garden` `garden`\n',
      'Templates/Garden log.md': 'Weather:\n',
      'Garden day.md': '# <% tp.date.now() %>\n',
      'Garden template.md': '---\nbroken: [\n---\n',
    },
  });
  key = await lettuce.key('Tag curator');
});

afterAll(async () => {
  await lettuce?.stop();
  rmSync(scratch, { recursive: true });
});

async function pass(LETTUCE_KEY = key) {
  const env = { ...process.env, LETTUCE_URL: lettuce.url, LETTUCE_KEY };
  const run = promisify(execFile)(process.execPath, [MAIN, join(scratch, 'memory.json')], { env });
  return (await run).stdout.split('\n').filter(Boolean).sort();
}

async function pending() {
  const { body } = await lettuce.admin('GET', '/proposals');
  return Object.fromEntries(body.proposals.map(({ path, id }) => [path, id]));
}

const resolve = (id, verdict) => lettuce.admin('POST', `/proposals/${id}/${verdict}`);

it('proposes obvious tags, renews what is stale, and takes no for an answer', async () => {
  expect(await pass()).toEqual([
    'proposed Garden party.md: garden',
    'proposed Garden plan.md: garden',
    'proposed Weekend.md: garden',
  ]);
  const first = await pending();
  expect(lettuce.read('Garden plan.md')).toBe('Beds and paths.\n');

  expect(await pass()).toEqual([]);
  expect(await pending()).toEqual(first);

  await resolve(first['Garden plan.md'], 'accept');
  await resolve(first['Garden party.md'], 'reject');
  const weekend = `${lettuce.read('Weekend.md')}Then rest.\n`;
  lettuce.save({ 'Weekend.md': weekend, 'Garden party.md': 'More guests.\n' });
  expect(await pass()).toEqual([
    'accepted Garden plan.md: garden',
    'proposed Weekend.md: garden',
    'rejected Garden party.md: garden',
    'withdrew Weekend.md: the note has changed',
  ]);
  const second = await pending();
  expect(Object.keys(second)).toEqual(['Weekend.md']);

  await resolve(second['Weekend.md'], 'accept');
  expect(await pass()).toEqual(['accepted Weekend.md: garden']);
  expect(await pending()).toEqual({});
  expect(['Garden plan.md', 'Garden party.md', 'Weekend.md'].map(lettuce.read)).toEqual([
    `${TAGGED}Beds and paths.\n`,
    'More guests.\n',
    TAGGED + weekend,
  ]);
});

it('withdraws its proposal for a note that is gone', async () => {
  lettuce.save({ 'Garden shed.md': 'Tools.\n' });
  await eventually(async () => expect(await pass()).toEqual(['proposed Garden shed.md: garden']));
  lettuce.save({ 'Garden shed.md': null });
  expect(await pass()).toEqual(['withdrew Garden shed.md: the note has changed']);
  expect(await pending()).toEqual({});
});

it('reads a long note to its end, and sees its proposal in a long list', async () => {
  const name = 'x'.repeat(200);
  for (let n = 0; n < 40; n += 1) {
    await lettuce.propose(key, 'write_note', {
      path: `${name}/${name}/${name}/${name} ${n}`,
      content: '',
    });
  }
  lettuce.save({ 'Long.md': `${'Some words.\n'.repeat(4000)}A garden, a garden, a garden.\n` });
  await eventually(async () => expect(await pass()).toEqual(['proposed Long.md: garden']));
  expect(await pass()).toEqual([]);
});

it('says so when its key is refused', async () => {
  await expect(pass('wrong')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Cannot connect to .*(401|unauthorized)/i),
  });
});
