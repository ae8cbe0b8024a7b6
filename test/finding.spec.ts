import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import type { Files } from './system/files';
import { bodyOf, type Lettuce, startLettuce } from './system/lettuce';
import { eventually } from './system/processes';

const PNG = Buffer.from('89504e470d0a1a0aff', 'hex');
const JPEG = Buffer.from('ffd8ffe000', 'hex');

let lettuce: Lettuce;
let key: string;
beforeAll(async () => {
  lettuce = await startLettuce({ env: { TZ: 'Asia/Tokyo' } });
  key = await lettuce.key('finder', 'write');
});
afterAll(() => lettuce.stop());

const call = async (tool: string, args = {}, token = key) =>
  bodyOf(await lettuce.tool(token, tool, args));
const errorOf = async (tool: string, args: object, token = key) =>
  (await lettuce.tool(token, tool, args)).body.error;
const paths = (rows: { path: string }[] = []) => rows.map((row) => row.path);
const listed = async (args: object) => paths((await call('list_notes', args)).notes);
const related = async (query: string, args = {}) =>
  paths((await call('search_notes', { query, ...args })).related);
const lines = async (args: object) =>
  (await call('find_lines', args)).matches.map(({ path, line, text }) => `${path}:${line}:${text}`);

/** Leaves only these files in the vault, and waits until the index has them. */
async function vaultIs(files: Files) {
  for (const name of fs.readdirSync(lettuce.vault).filter((each) => each !== '.lettuce')) {
    fs.rmSync(path.join(lettuce.vault, name), { recursive: true });
  }
  lettuce.save(files);
  // Renaming a tag compares the disk with the index first.
  await call('rename_tag', { tag: 'none', newTag: 'other' });
}

async function allPages(tool: string, list: string, args: object) {
  const items: any[] = [];
  let cursor: string | undefined;
  do {
    const page = await call(tool, { ...args, cursor });
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(8500);
    items.push(...page[list]);
    cursor = page.nextCursor;
  } while (cursor);
  return items;
}

const numbered = (count: number, entry: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

describe('related notes', () => {
  beforeAll(() =>
    vaultIs({
      'help/Look.md': 'Intro.\n\nThe font size is set under Appearance. #ui\n',
      'help/Sync.md': 'How you can change the encryption password.\n',
      'Tea.md': 'How can I brew the tea, and how can I keep the tea, and what can I do?\n',
      'ar.md': 'سقيت الشجرة\n',
      'he.md': 'ספר ישן\n',
      'de.md': 'Der Gemüsegarten und die Schrift\n',
      'de2.md': 'Wie kann ich das, und wie kann ich die, und ich\n',
      'ru.md': 'Старые книги\n',
      'ja.md': '東京の会議は明日\n',
      ...numbered(15, (n) => [`many/${n}.md`, n < 3 ? 'apple pear' : 'apple']),
    }),
  );

  it.each([
    ['How can I choose the font size?', 'help/Look.md'],
    ['encrypted', 'help/Sync.md'],
    ['شجرة', 'ar.md'],
    ['הספר', 'he.md'],
    ['Garten', 'de.md'],
    ['Wie kann ich die Schriftgröße ändern?', 'de.md'],
    ['книга', 'ru.md'],
    ['会議はいつですか', 'ja.md'],
  ])('%s finds %s alone', async (query, note) => {
    expect(await related(query)).toEqual([note]);
  });

  it('shows the place of the word in its snippet', async () => {
    expect((await call('search_notes', { query: 'fonts' })).related).toEqual([
      { path: 'help/Look.md', snippet: 'The font size is set under Appearance. #ui' },
    ]);
  });

  it('fills the first page only, with notes that are not among the results', async () => {
    const { results, total, related: more } = await call('search_notes', { query: 'apple pear' });
    expect([total, more.length, new Set(paths([...results, ...more])).size]).toEqual([3, 7, 10]);
    expect(await related('apple pear', { limit: 4 })).toHaveLength(1);
    expect(await related('apple')).toEqual([]);
    const { nextCursor } = await call('search_notes', { query: 'apple pear', limit: 2 });
    expect(await related('apple pear', { cursor: nextCursor })).toEqual([]);
  });

  it('obeys folder and tag', async () => {
    expect(await related('tea password', { folder: 'HELP' })).toEqual(['help/Sync.md']);
    expect(await related('tea font', { tag: 'ui' })).toEqual(['help/Look.md']);
  });

  it('follows a change, and never finds a pending proposal', async () => {
    await lettuce.propose(await lettuce.key('proposer'), 'write_note', {
      path: 'P',
      content: 'grafted',
    });
    await call('write_note', { path: 'New', content: 'grafting' });
    expect(await related('graft')).toEqual(['New.md']);
    await call('write_note', { path: 'New', content: 'other' });
    expect(await related('graft')).toEqual([]);
  });

  it.each([
    ['tea OR font', /find_lines/],
    ['fon*', /find_lines/],
    ['rating:>=7', /list_notes/],
    ['tag:ui', /pass tag/],
    ['Note: is it tea or **coffee** at 10:30, as in https://example.org?', /^$/],
    ['"tea OR font"', /^$/],
  ])('hints for %s', async (query, hint) => {
    expect((await call('search_notes', { query })).hint ?? '').toMatch(hint);
  });
});

describe('find_lines', () => {
  it('gives the same lines however a note was saved', async () => {
    const text = '- [ ] Café\n\nplain\n- [ ] last';
    const saved = [
      text,
      text.replaceAll('\n', '\r\n'),
      text.replaceAll('\n', '\r'),
      `\ufeff${text}`,
      text.normalize('NFD'),
    ];
    await vaultIs(numbered(saved.length, (n) => [`${n}.md`, saved[n]]));
    for (const [args, expected] of [
      [{ pattern: '- [ ]' }, ['1:- [ ] Café', '4:- [ ] last']],
      [{ pattern: 'CAFÉ' }, ['1:- [ ] Café']],
      [{ pattern: 'CAFÉ', caseSensitive: true }, []],
      [{ pattern: '^- \\[ \\] Caf.$', regex: true }, ['1:- [ ] Café']],
      [{ pattern: '\\Aplain\\z|^$', regex: true }, ['2:', '3:plain']],
      [{ pattern: 'é\\s+plain', regex: true }, []],
    ] as const) {
      const found = (await lines(args)).map((line) => line.normalize());
      expect(found).toEqual(saved.flatMap((_, n) => expected.map((line) => `${n}.md:${line}`)));
    }
  });

  it('gives context, cuts a long line around its match, and takes signs as text', async () => {
    await vaultIs({
      'a/n.md': 'one\n100% a_b\nthree\nfour #t\n',
      'b/n.md': `${'🌱'.repeat(4000)}needle${'y'.repeat(9000)}\n1000 axb\n`,
    });
    expect((await call('find_lines', { pattern: '0% a_', context: 2 })).matches).toEqual([
      { path: 'a/n.md', line: 2, text: '100% a_b', before: ['one'], after: ['three', 'four #t'] },
    ]);
    expect(await lines({ pattern: 'needle' })).toEqual([
      expect.stringMatching(/^b\/n.md:1:…🌱{30,200}needley{100,500}…$/u),
    ]);
    expect(await lines({ pattern: '100', folder: 'B' })).toEqual(['b/n.md:2:1000 axb']);
    expect(await lines({ pattern: '100', tag: 't' })).toEqual(['a/n.md:2:100% a_b']);
  });

  it('pages through every match once, in path order', async () => {
    const name = (n: number) => `${n % 2 ? 'n' : 'N'}${1000 + n}.md`;
    await vaultIs(numbered(520, (n) => [name(n), n === 7 ? 'hit\n'.repeat(300) : 'no\nhit\n']));
    const found = await allPages('find_lines', 'matches', { pattern: 'h.t', regex: true });
    const expected = Array.from({ length: 520 }, (_, n) =>
      n === 7 ? Array.from({ length: 300 }, (_, at) => [name(n), at + 1]) : [[name(n), 2]],
    );
    expect(found.map(({ path, line }) => [path, line])).toEqual(expected.flat());
  });

  it('answers an explosive pattern, and says what is wrong with a bad one', async () => {
    await vaultIs({ 'a.md': `${'a'.repeat(5000)}!\n` });
    expect(await lines({ pattern: '^(a+)+$', regex: true })).toEqual([]);
    for (const [pattern, cause] of [
      ['zz(', /missing closing \)/],
      ['a\nb', /line break/],
      ['a(?=b)', /unsupported/],
    ]) {
      expect(await errorOf('find_lines', { pattern, regex: true })).toMatchObject({
        code: 'invalidArguments',
        message: expect.stringMatching(cause),
      });
    }
  });
});

describe('properties', () => {
  const note = (yaml: string) => `---\n${yaml}\n---\n`;
  beforeAll(() =>
    vaultIs({
      'a.md': note(
        'Rating: 7\ncategories:\n  - "[[Books]]"\n  - Café\nread: 2024-03-01\ndone: true',
      ),
      'b.md':
        `\ufeff${note('rating: "10"\ncategories: [[Shelf/Books]]\nread: 2024-03-01T23:30')}`.replaceAll(
          '\n',
          '\r\n',
        ),
      'c.md': note('rating: 6.50\ncategories: "[[Cookbooks|food]]"\nread: "[[2023-12-31]]"'),
      'd.md': note(`rating:\ncategories: Cafe\u0301\nlong: ${'x'.repeat(9000)}`),
      'e.md': note('rating: [broken'),
    }),
  );

  it.each([
    ['rating', '>=', 7, 'a b'],
    ['RATING', '<', '7', 'c'],
    ['rating', '=', 6.5, 'c'],
    ['rating', '!=', 7, 'b c d e'],
    ['rating', 'exists', undefined, 'a b c d'],
    ['rating', 'missing', undefined, 'e'],
    ['categories', '=', 'books', 'a b'],
    ['categories', '=', '[[Cookbooks]]', 'c'],
    ['categories', '=', 'CAFÉ', 'a d'],
    ['categories', 'contains', 'book', 'a b c'],
    ['categories', 'contains', "%' OR 1 --", ''],
    ['read', '=', '2024-03-01', 'a b'],
    ['read', '<', '2024-03-01', 'c'],
    ['read', '>', '2024-03-02 00:00+01:00', 'b'],
    ['read', '<=', '2023-12', 'c'],
    ['done', '=', true, 'a'],
  ])('%s %s %j', async (key, op, value, expected) => {
    expect((await listed({ where: [{ key, op, value }] })).join(' ').replaceAll('.md', '')).toBe(
      expected,
    );
  });

  it('sorts by one, with the notes that lack it last, also across pages', async () => {
    const sorted = async (order) =>
      paths(await allPages('list_notes', 'notes', { sort: 'rating', order, limit: 2 }));
    expect(await sorted('asc')).toEqual(['c.md', 'a.md', 'b.md', 'd.md', 'e.md']);
    expect(await sorted('desc')).toEqual(['b.md', 'a.md', 'c.md', 'd.md', 'e.md']);
    const backwards = await allPages('list_notes', 'notes', { order: 'desc', limit: 2 });
    expect(paths(backwards)).toEqual(['e.md', 'd.md', 'c.md', 'b.md', 'a.md']);
    expect(await listed({ sort: 'size', order: 'desc', limit: 1 })).toEqual(['d.md']);
  });

  it('shows values as written, and counts one that is too long', async () => {
    const { notes } = await call('list_notes', { fields: ['rating', 'categories', 'long'] });
    expect(notes[0].properties).toEqual({ rating: 7, categories: ['[[Books]]', 'Café'] });
    expect([notes[3].omitted.properties, notes[4].properties]).toEqual([1, {}]);
  });

  it("takes a day in modifiedSince as the server's", async () => {
    const time = new Date('2020-01-01T16:00Z');
    fs.utimesSync(path.join(lettuce.vault, 'a.md'), time, time);
    await eventually(async () =>
      expect(await listed({ modifiedSince: '2020-01-02T00:00Z' })).not.toContain('a.md'),
    );
    expect((await listed({ modifiedSince: '2020-01-02', sort: 'modified' }))[0]).toBe('a.md');
  });

  it.each([
    [{ where: [{ key: 'a', op: '=' }] }, /where\[0\].value is missing/],
    [{ where: [{ key: 'a', op: '=', value: ['x'] }] }, /one text, number or boolean/],
    [{ where: [{ key: 'a', op: 'exists', value: false }] }, /takes no value/],
    [{ modifiedSince: '2024-02-31' }, /not an ISO date/],
    [{ kind: 'folders', links: 'orphan' }, /links does not apply to folders/],
  ])('refuses %j', async (args, cause) => {
    expect((await errorOf('list_notes', args)).message).toMatch(cause);
  });
});

describe('links', () => {
  it('lists orphans, broken links and the places of backlinks', async () => {
    await vaultIs({
      'a.md':
        '[[a]] [[b#here]] [[b#Gone]] [[Lost#X]] [[#Own]] [[b#text]]\r\n\r\n[[b#^id]] [[b#^no]] [[p.pdf#page=2]]\r\n',
      'b.md': '# Here\n## Old bark\nA line ^id\n# There\n',
      'sub/c.md':
        '[x](../b.md#old-bark) [[b#Here#Old bark]]\n[[b#There#Old bark]] ![[used.png]] `[[code]]`\n',
      'img/used.png': PNG,
      'img/spare.png': PNG,
      'p.pdf': '%PDF',
    });
    expect(await listed({ links: 'orphan' })).toEqual(['a.md', 'sub/c.md']);
    expect(await listed({ links: 'orphan', kind: 'attachments' })).toEqual(['img/spare.png']);
    expect((await call('list_notes', { links: 'broken' })).notes).toMatchObject([
      { path: 'a.md', broken: ['b#Gone', 'b#text', 'b#^no', 'Lost', '#Own'] },
      { path: 'sub/c.md', broken: ['b#There#Old bark'] },
    ]);
    const { backlinks } = await call('get_links', { path: 'b', details: true });
    expect(backlinks[0].links.map(({ line }) => line)).toEqual([1, 1, 1, 3, 3]);
    expect(backlinks[1].links).toEqual([
      { line: 1, fragment: 'old-bark' },
      { line: 1, fragment: 'Here#Old bark' },
      { line: 2, fragment: 'There#Old bark' },
    ]);
  });

  it('counts the broken links that do not fit', async () => {
    const links = Array.from({ length: 4500 }, (_, n) => `[[n${n}]]`).join(' ');
    await vaultIs({ 'a.md': links, 'b.md': '[[a]] [[last]]' });
    const { notes } = await call('list_notes', { links: 'broken', limit: 2 });
    expect(notes[0].broken.length + notes[0].omitted.broken).toBe(4500);
    expect(notes[1].broken).toEqual(['last']);
  });

  it('agrees with get_links on any vault', async () => {
    const file = fc.constantFrom('x', 'y', 'a/x', 'a/Y', 'a/b/x', 'b/z', 'b/é');
    const target = fc.tuple(
      fc.constantFrom('', '', './', '../', '/', 'a/'),
      file,
      fc.constantFrom('', '.md'),
    );
    const text = fc
      .array(target, { maxLength: 3 })
      .map((all) => all.map((parts) => `[[${parts.join('')}]]`).join(' '));
    const check = async (notes: Record<string, string>) => {
      await vaultIs(
        Object.fromEntries(Object.entries(notes).map(([name, links]) => [`${name}.md`, links])),
      );
      const [orphans, broken]: [string[], object[]] = [[], []];
      for (const path of await listed({})) {
        const { outgoing, backlinks } = await call('get_links', { path });
        if (backlinks.every((link) => link.path === path)) orphans.push(path);
        const targets = outgoing.filter((link) => link.path === null).map((link) => link.target);
        if (targets.length > 0) broken.push({ path, broken: targets });
      }
      expect(await listed({ links: 'orphan' })).toEqual(orphans);
      expect((await call('list_notes', { links: 'broken' })).notes).toMatchObject(broken);
    };
    await fc.assert(fc.asyncProperty(fc.dictionary(file, text, { minKeys: 3 }), check), {
      seed: 1,
      numRuns: 20,
    });
  });
});

describe('folders and attachments', () => {
  beforeAll(async () => {
    await vaultIs({
      'Garden/Beds/a.md': 'a',
      'Garden/b.md': 'b',
      'Garden/shot.png': JPEG,
      'Diary/secret.png': PNG,
      'files/t.csv': `\ufeff${'é,b\n'.repeat(10_000)}`,
      'files/d.svg': '<svg/>',
      'files/p.pdf': '%PDF-1.4',
      'files/big.png': Buffer.alloc(5 * 1024 * 1024 + 1),
    });
    fs.mkdirSync(path.join(lettuce.vault, 'Garden/Empty'));
  });

  it('lists folders, empty ones too, and hints at a misspelled one', async () => {
    expect((await call('list_notes', { kind: 'folders', folder: 'garden' })).notes).toEqual([
      { path: 'Garden/Beds', notes: 1 },
      { path: 'Garden/Empty', notes: 0 },
    ]);
    expect((await call('list_notes', { folder: 'Gardn' })).hint).toMatch(/no folder.*: Garden$/);
    expect(await call('list_notes', { folder: 'Garden/Empty' })).toEqual({ notes: [], total: 0 });
  });

  it('gives an image by its bare name, with the type that it really has', async () => {
    expect(await call('read_attachment', { path: 'SHOT.png' })).toEqual({
      path: 'Garden/shot.png',
      mimeType: 'image/jpeg',
      size: JPEG.length,
      data: JPEG.toString('base64'),
    });
  });

  it('gives text in parts', async () => {
    expect((await call('read_attachment', { path: 'd.svg' })).content).toBe('<svg/>');
    const first = await call('read_attachment', { path: 'files/t.csv' });
    const rest = await call('read_attachment', { path: 'files/t.csv', offset: first.nextOffset });
    expect([first.content + rest.content, rest.nextOffset]).toEqual([
      'é,b\n'.repeat(10_000),
      undefined,
    ]);
  });

  it('refuses all else', async () => {
    fs.symlinkSync('../Diary/secret.png', path.join(lettuce.vault, 'files/link.png'));
    const errors = await Promise.all(
      ['p.pdf', 'big.png', 'none.png', 'files/link.png', '../x.png'].map((path) =>
        errorOf('read_attachment', { path }),
      ),
    );
    expect(errors.map(({ code }) => code).join(' ')).toBe(
      'unsupportedFile tooLarge noteNotFound invalidPath invalidPath',
    );
  });

  it('shows a key with an allow-list only what is on it', async () => {
    const token = await lettuce.key('confined', 'read', { '/': 'hidden', Garden: 'read' });
    expect((await call('read_attachment', { path: 'shot.png' }, token)).path).toBe(
      'Garden/shot.png',
    );
    expect((await errorOf('read_attachment', { path: 'secret.png' }, token)).code).toBe(
      'forbidden',
    );
    const { notes } = await call('list_notes', { kind: 'folders' }, token);
    expect(paths(notes)).toEqual(['Garden', 'Garden/Beds', 'Garden/Empty']);
  });

  it("follows an attachment's size", async () => {
    lettuce.save({ 'Garden/shot.png': 'longer than before' });
    await eventually(async () =>
      expect(
        (await call('list_notes', { kind: 'attachments', folder: 'Garden' })).notes[0].size,
      ).toBe(18),
    );
  });
});

describe('reading', () => {
  beforeAll(() =>
    vaultIs({
      'week.md':
        '\ufeff---\r\na: 1\r\n---\r\n# Mon\r\n```\r\n# code\r\n```\r\n## Meals\r\n# Tue\r\n## Meals\r\n',
      'long.md': '# A heading\n'.repeat(3000),
      'half.md': 'x'.repeat(16_000),
    }),
  );

  it('gives an outline, of a section too, and a long one in pages', async () => {
    const { outline, content } = await call('read_note', { path: 'week', outline: true });
    expect([outline.map(({ line }) => line), content]).toEqual([[4, 8, 9, 10], undefined]);
    expect(
      (await call('read_note', { path: 'week', outline: true, heading: 'Tue#Meals' })).outline,
    ).toEqual([{ level: 2, heading: 'Meals', line: 10 }]);
    const { nextOffset } = await call('read_note', { path: 'long', outline: true });
    const next = await call('read_note', { path: 'long', outline: true, offset: nextOffset });
    expect(next.outline[0].line).toBe(nextOffset + 1);
  });

  it('warns before a long text, and still gives all of it', async () => {
    const answer = await call('read_note', { path: 'long' });
    expect([Object.keys(answer).slice(-2), answer.content.length]).toEqual([
      ['hint', 'content'],
      36_000,
    ]);
    expect(await call('read_note', { path: 'long', limit: 100 })).not.toHaveProperty('hint');
  });

  it('reads several notes, and names those that do not fit', async () => {
    const { notes, unread } = await call('read_notes', {
      paths: ['long', 'half', 'half.md', 'gone', 'week'],
    });
    expect(notes).toEqual([
      await call('read_note', { path: 'half' }),
      { path: 'gone', error: await errorOf('read_note', { path: 'gone' }) },
      await call('read_note', { path: 'week' }),
    ]);
    expect(unread).toEqual(['long', 'half.md']);
  });
});

describe('describe_vault', () => {
  beforeAll(() =>
    vaultIs({
      '.obsidian/app.json': '{"attachmentFolderPath": "Days/files"}',
      '.obsidian/daily-notes.json':
        '\ufeff{"folder": "/Days/", "format": "gggg/[W]ww Do MMM", "template": "Day"}',
      'AGENTS.md': 'Be brief.\n',
      'Days/2031/W14 5th Apr.md': '---\nmood: 3\nTags: [a, b]\n---\n',
      'Forms/Day.md': '---\nTags:\n---\n',
    }),
  );

  it("tells of the vault, and of a day's note by Obsidian's settings", async () => {
    expect(await call('describe_vault', { date: '2031-04-05' })).toEqual({
      name: 'vault',
      today: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      notes: 3,
      folders: [
        { path: 'Days', notes: 1 },
        { path: 'Forms', notes: 1 },
      ],
      properties: [
        { key: 'Tags', count: 2 },
        { key: 'mood', count: 1 },
      ],
      access: { mode: 'write', rules: [] },
      attachmentFolder: 'Days/files',
      dailyNote: { path: 'Days/2031/W14 5th Apr.md', exists: true, template: 'Forms/Day.md' },
      instructions: 'Be brief.\n',
    });
    expect((await errorOf('describe_vault', { date: 'tomorrow' })).code).toBe('invalidArguments');
  });

  it('names nothing that is hidden', async () => {
    const token = await lettuce.key('forms', 'propose', {
      '/': 'hidden',
      Days: 'hidden',
      Forms: 'read',
    });
    expect(await call('describe_vault', {}, token)).toEqual({
      name: 'vault',
      today: expect.any(String),
      notes: 1,
      folders: [{ path: 'Forms', notes: 1 }],
      properties: [{ key: 'Tags', count: 1 }],
      access: { mode: 'hidden', rules: [{ folder: 'Forms', access: 'read' }] },
      attachmentFolder: null,
      dailyNote: null,
      instructions: null,
    });
  });

  it('says so when it falls back on the defaults', async () => {
    lettuce.save({ '.obsidian/daily-notes.json': '{"folder": ' });
    const { today, dailyNote, hint } = await call('describe_vault');
    expect(dailyNote).toEqual({ path: `${today}.md`, exists: false, template: null });
    expect(hint).toMatch(/daily-notes.json cannot be read/);
  });
});
