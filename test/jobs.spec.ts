import type { Files } from './system/files';
import { finder } from './system/finder';
import { bodyOf } from './system/lettuce';

const agent = finder();
let serial = 0;

/** A key that proposes, may only read Library, and does not see Journal. */
async function given(files: Files, mode = 'propose') {
  await agent.vaultIs({ 'Journal/keep.md': '', 'Library/keep.md': '', ...files });
  const rules = { Journal: 'hidden', Library: 'read' };
  const token = await agent.lettuce.key(`key ${(serial += 1)}`, mode, rules);
  return (tool: string, args = {}) => agent.call(tool, args, token);
}

async function accept({ id }) {
  bodyOf(await agent.lettuce.accept(id));
  return agent.lettuce.notes();
}

test('a job changes what its key may, and tells nothing of what is hidden', async () => {
  const note = '---\nrating: 1\n---\nA shed.\n';
  const base = 'filters: rating > 1 && file.inFolder("Beds")\n';
  const untouched = {
    'Journal/a.md': note,
    'Journal/both.md': '---\nrating: 1\nscore: 2\n---\n',
    'Journal/v.base': base,
    'Library/a.md': note,
  };
  const call = await given({
    ...untouched,
    'Beds/a.md': note,
    'n.md': `\`\`\`base\n${base}\`\`\`\n`,
  });
  const changes = [
    { tool: 'rename_property', arguments: { key: 'rating', newKey: 'score' } },
    { tool: 'replace_text', arguments: { oldText: 'shed', newText: 'hut' } },
    { tool: 'move_note', arguments: { path: 'Beds/', newPath: 'Plots' } },
  ];
  const answer = await call('apply_changes', { changes });
  expect(JSON.stringify(answer)).not.toContain('Journal');
  expect(await accept(answer)).toMatchObject({
    ...untouched,
    'Plots/a.md': '---\nscore: 1\n---\nA hut.\n',
    'n.md': '```base\nfilters: score > 1 && file.inFolder("Plots")\n```\n',
  });
});

test('a section that a hidden note links to moves only by proposal, and that link follows', async () => {
  const call = await given(
    { 'G.md': '# A\nx ^b\n# B\n', 'Journal/n.md': '[[G#A]] [[G#^b]] [[G#B]]' },
    'write',
  );
  await expect(
    call('move_section', { path: 'G', heading: 'A', newPath: 'Library/P' }),
  ).rejects.toThrow('forbidden');
  const answer = await call('move_section', { path: 'G', heading: 'A', newPath: 'P' });
  expect(answer.status).toBe('proposed');
  expect(JSON.stringify(answer)).not.toContain('Journal');
  expect(await accept(answer)).toMatchObject({
    'G.md': '# B\n',
    'P.md': '# A\nx ^b\n',
    'Journal/n.md': '[[P#A]] [[P#^b]] [[G#B]]',
  });
});

test('links follow a heading whose own link a move rewrites', async () => {
  const notes = (name) => ({
    [`${name}.md`]: `[[Wood#About ${name}]]`,
    'Wood.md': `## About [[${name}]]\n[[#About ${name}]]`,
    'n.md': `[a](Wood.md#about-${name.toLowerCase()})`,
  });
  const call = await given(notes('Oak'));
  expect(await accept(await call('move_note', { path: 'Oak', newPath: 'Elm' }))).toMatchObject(
    notes('Elm'),
  );
});

test('a file that a property or an admonition uses is no orphan, unless only a hidden note does', async () => {
  const images = Object.fromEntries([...'abcde'].map((name) => [`img/${name}.png`, '']));
  const call = await given({
    ...images,
    'publish.css': '',
    'x/n.md':
      '---\ncover: img/a.png\n---\n![](../../img/b.png)\n```ad-note\n![[c.png]]\n```\n`![[d.png]]` ![[Plan.excalidraw#^frame=x]]',
    'Plan.excalidraw.md': '---\nexcalidraw-plugin: parsed\n---\n',
    'Journal/n.md': '---\ncover: img/e.png\n---\n',
  });
  const paths = async (list, args) =>
    (await list('list_notes', args)).notes.map(({ path }) => path);
  const unused = { kind: 'attachments', links: 'orphan' };
  expect(await paths(agent.call, unused)).toEqual(['img/d.png']);
  expect(await paths(call, unused)).toEqual(['img/d.png', 'img/e.png']);
  expect(await paths(call, { links: 'broken' })).toEqual([]);
});
