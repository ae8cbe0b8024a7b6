import type { Files } from './system/files';
import { finder } from './system/finder';
import { bodyOf, step } from './system/lettuce';

const agent = finder();
let serial = 0;

/** From the top of the vault `[[Budget]]` is the hidden note. To the key it is the one in Work. */
const NAMESAKES = { 'Journal/Budget.md': '# Q1\n', 'Work/deep/Budget.md': '# Q1\nwork\n' };
const move = (path: string, newPath: string) => step('move_note', { path, newPath });
const append = (path: string, content: string) => step('append_to_note', { path, content });
const section = (path: string, heading: string, newPath: string) =>
  step('move_section', { path, heading, newPath });
const RENAME = move('Work/deep/Budget.md', 'Work/deep/Costs.md');
const DAY = { 'Journal/day.md': '', 'Work/n.md': '[d](../Journal/day.md)\n' };

/** A key that may write everywhere but in Journal, which is hidden. */
async function given(files: Files) {
  await agent.vaultIs({ 'Journal/keep.md': '', ...files });
  const token = await agent.lettuce.key(`key ${(serial += 1)}`, 'write', { Journal: 'hidden' });
  return (tool: string, args = {}) => agent.call(tool, args, token);
}

async function accept(id: string) {
  bodyOf(await agent.lettuce.accept(id));
  return agent.lettuce.notes();
}

test.each([
  [
    'a namesake of a hidden note moves',
    { ...NAMESAKES, 'top.md': '[[Budget]] [[deep/Budget]]\n' },
    [RENAME],
    { 'top.md': '[[Budget]] [[deep/Costs]]\n' },
  ],
  [
    'a note with a relative link moves',
    DAY,
    [move('Work/n.md', 'Work/sub/n.md')],
    { 'Work/sub/n.md': '[d](../../Journal/day.md)\n' },
  ],
  [
    'its folder moves',
    DAY,
    [move('Work/', 'Old/Work')],
    { 'Old/Work/n.md': '[d](../../Journal/day.md)\n' },
  ],
  [
    'it is edited and moved',
    DAY,
    [append('Work/n.md', 'more'), move('Work/n.md', 'A/B/n.md')],
    { 'A/B/n.md': '[d](../../Journal/day.md)\nmore\n' },
  ],
  [
    'a section with relative links moves',
    {
      ...DAY,
      'Work/n.md': '# A\n[d](../Journal/day.md) [r]\n## C\n# B\n\n[r]: ../Journal/day.md\n',
    },
    [section('Work/n.md', 'A', 'X/Y/n2.md')],
    { 'X/Y/n2.md': '# A\n[d](../../Journal/day.md) [r]\n## C\n\n[r]: ../../Journal/day.md\n' },
  ],
  [
    'a section moves to where its link means another note',
    { ...NAMESAKES, 'top.md': '# A\nSee [[Budget]]\n', 'Work/deep/n.md': 'Own [[Budget]]\n' },
    [section('top.md', 'A', 'Work/deep/n.md')],
    { 'Work/deep/n.md': 'Own [[Budget]]\n\n# A\nSee [[Journal/Budget]]\n' },
  ],
  [
    'a note takes the name of a hidden one',
    { 'Journal/day.md': '', 'top.md': '[[day]]\n', 'x.md': '' },
    [move('x.md', 'day.md')],
    { 'top.md': '[[Journal/day]]\n' },
  ],
  [
    "a note captures a hidden note's link",
    { 'Journal/a/day.md': '', 'Journal/b.md': '[[day]]\n', 'x.md': '' },
    [move('x.md', 'day.md')],
    { 'Journal/b.md': '[[Journal/a/day]]\n' },
  ],
  [
    'a new name is that of a hidden note',
    { 'Journal/Costs.md': '', 'Work/deep/Budget.md': '', 'top.md': '[[Budget]]\n' },
    [RENAME],
    { 'top.md': '[[Work/deep/Costs]]\n' },
  ],
  [
    'an edit adds a link that reads like a wrongly rewritten one',
    { ...NAMESAKES, 'top.md': 'Top\nOld: [[Budget]]\n' },
    [
      RENAME,
      step('apply_edits', { path: 'top', edits: [{ oldText: 'Top', newText: 'New: [[Costs]]' }] }),
    ],
    { 'top.md': 'New: [[Costs]]\nOld: [[Budget]]\n' },
  ],
  [
    "a namesake's heading is renamed",
    { ...NAMESAKES, 'top.md': '[[Budget#Q1]]\n' },
    [
      step('rename_heading', { path: 'Work/deep/Budget', heading: 'Q1', newHeading: 'Q2' }),
      append('top', 'more'),
    ],
    { 'top.md': '[[Budget#Q1]]\nmore\n' },
  ],
  [
    'a namesake is deleted with a redirect',
    { ...NAMESAKES, 'top.md': '[[Budget]]\n', 'Plan.md': '' },
    [step('delete_note', { path: 'Work/deep/Budget', redirectTo: 'Plan' })],
    { 'top.md': '[[Budget]]\n' },
  ],
])(
  'when %s, that is proposed, and every link keeps its meaning',
  async (_, files, changes, after) => {
    const call = await given(files);
    const { status, id } = await call('apply_changes', { changes });
    expect(status).toBe('proposed');
    expect(await accept(id)).toMatchObject(after);
  },
);

test('a move that both views agree on is made at once', async () => {
  const call = await given({ ...NAMESAKES, ...DAY, 'Work/deep/near.md': '[[Budget]]\n' });
  const changes = [RENAME, move('Work/n.md', 'Other/n.md')];
  expect((await call('apply_changes', { changes })).status).toBe('applied');
  expect(agent.lettuce.notes()).toMatchObject({
    'Work/deep/near.md': '[[Costs]]\n',
    'Other/n.md': DAY['Work/n.md'],
  });
});

test('half of a split keeps a link to a hidden note', async () => {
  const call = await given({ ...NAMESAKES, 'top.md': '[[Budget]]\n' });
  const { id } = await call('apply_changes', { changes: [RENAME, append('top', 'more')] });
  const split = agent.lettuce.admin('POST', `/proposals/${id}/split`, { paths: ['top.md'] });
  const { picked, rest } = bodyOf(await split);
  await accept(picked);
  expect((await accept(rest))['top.md']).toBe('[[Budget]]\nmore\n');
});

test('the key never reads the hidden path in its proposal, amended or reconciled', async () => {
  const call = await given({ 'Journal/day.md': '', 'top.md': '[[day]]\n\nend\n', 'x.md': '' });
  const draft = async (proposal: string) =>
    (await call('read_note', { path: 'top', proposal })).content;
  const filed = await call('apply_changes', {
    changes: [append('top', 'one'), move('x.md', 'day.md')],
  });
  expect(await draft(filed.id)).toBe('[[day]]\n\nend\none\n');

  const amended = await call('append_to_note', { path: 'top', content: 'two', amend: filed.id });
  expect(await draft(amended.id)).toBe('[[day]]\n\nend\none\ntwo\n');

  agent.lettuce.save({ 'top.md': 'Mine\n\n[[day]]\n\nend\n' });
  const [{ newId }] = (await call('reconcile_my_proposals')).results;
  expect(await draft(newId)).toBe('Mine\n\n[[day]]\n\nend\none\ntwo\n');

  bodyOf(await agent.lettuce.admin('DELETE', `/keys/key%20${serial}`));
  expect((await accept(newId))['top.md']).toBe('Mine\n\n[[Journal/day]]\n\nend\none\ntwo\n');
});
