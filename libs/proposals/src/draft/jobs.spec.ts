import {
  changeset,
  given,
  move,
  refusedWith,
  replace,
  retag,
  retitle,
  write,
  edit,
} from '../testing/memory-vault';

const property = (key, newKey, folder?): any => ({ tool: 'rename_property', key, newKey, folder });
const props = (yaml: string) => `---\n${yaml}\n---\n`;

/** The vault after an accept of the call. */
function after(notes, call) {
  const vault = given(notes);
  const answer = vault.propose(call);
  if (answer.error) return answer;
  vault.accept(answer.id);
  return vault.notes;
}

describe('rename_property', () => {
  it.each([
    ['rating: 7 # of ten\nb:\n  rating: 1', 'score', 'score: 7 # of ten\nb:\n  rating: 1'],
    ['"Rating" :\r\n  - 1', 'a "b"', '"a \\"b\\"" :\r\n  - 1'],
    ['{a: 1, rating: 2}', 'x, y', '{a: 1, "x, y": 2}'],
    ['rating: 7', 'a: b', '"a: b": 7'],
    ['Rating: 7', 'rating', 'rating: 7'],
  ])('renames the key of %j to %j in place', (before, newKey, expected) => {
    expect(
      after({ 'a.md': `\ufeff${props(before)}rating: x` }, property('rating', newKey)),
    ).toEqual({
      'a.md': `\ufeff${props(expected)}rating: x`,
    });
  });

  it('leaves and reports a note that has both keys or is broken, and keeps to its folder', () => {
    const notes = {
      'x/a.md': props('a: 1'),
      'x/both.md': props('a: 1\nB: 2'),
      'x/bad.md': props('a: b: c'),
      'y.md': props('a: 1'),
    };
    const vault = given(notes);
    const { id, message } = vault.propose(property('a', 'b', 'x'));
    expect(message).toContain(
      '2 notes are left as they are. The frontmatter of x/bad.md is broken YAML. x/both.md has both "a" and "B".',
    );
    expect(vault.proposals.get(id)!.jobs).toEqual([property('a', 'b', 'x')]);
    vault.accept(id);
    expect(vault.notes).toEqual({ ...notes, 'x/a.md': props('b: 1') });
  });

  const base = (bare, member, quoted, name) => `filters:
  and:
    - ${bare} > 3 && file.rating && formula.rating && x.contains("rating") && /rating/.matches(x)
    - '!file.hasProperty("${quoted}")'
formulas:
  rating: rating(note${member}, note["${quoted}"], this${member})
properties:
  note.${name}:
    displayName: rating
views:
  - name: rating
    order: [${name}, formula.rating]
    sort:
      - property: ${name}
    groupBy:
      property: note.${name}
    columnSize:
      note.${name}: 80
`;
  it('is followed by a base, in a file or in a note', () => {
    const old = base('rating', '.rating', 'rating', 'rating');
    const inNote = (yaml) => `> \`\`\`base\n${yaml.replace(/^(?=.)/gm, '> ')}> \`\`\`\n`;
    const plain = base('score', '.score', 'score', 'score');
    expect(after({ 'v.base': old, 'n.md': inNote(old) }, property('rating', 'score'))).toEqual({
      'v.base': plain,
      'n.md': inNote(plain),
    });
    expect(after({ 'v.base': old }, property('rating', 'my score'))['v.base']).toBe(
      base('note["my score"]', '["my score"]', 'my score', 'my score'),
    );
  });

  it('is followed by the display names of an older base', () => {
    expect(after({ 'v.base': 'display:\n  note.a: a\n' }, property('a', 'b'))).toEqual({
      'v.base': 'display:\n  note.b: a\n',
    });
  });

  it.each(['', ' a', 'a\nb'])('refuses the name %j', (name) => {
    expect(after({}, property('a', name))).toEqual(refusedWith('invalidArguments'));
  });
});

describe('replace_text', () => {
  it('quotes a property that needs it, and escapes a card', () => {
    const canvas = (word) => JSON.stringify({ nodes: [{ text: `a\n${word}` }] });
    const notes = { 'a.md': props("shed: a shed\nb: [shed, 'shed']"), 'c.canvas': canvas('shed') };
    expect(after(notes, replace('shed', `Al's: "hut"`))).toEqual({
      'a.md': props(`shed: "a Al's: \\"hut\\""\nb: ["Al's: \\"hut\\"", 'Al''s: "hut"']`),
      'c.canvas': canvas(`Al's: "hut"`),
    });
  });

  it('takes the links along when it changes a heading', () => {
    const notes = {
      'a.md': '# The shed\n[[#The shed]]\n',
      'b.md': '[[a#The shed|shed]] [x](a.md#the-shed)',
    };
    expect(after(notes, replace('shed', 'hut'))).toEqual({
      'a.md': '# The hut\n[[#The hut]]\n',
      'b.md': '[[a#The hut|hut]] [x](a.md#the-hut)',
    });
  });

  it('makes a link of a word, but none inside another', () => {
    expect(after({ 'a.md': 'shed [[b|shed]]' }, replace('shed', '[[Shed]]'))).toEqual({
      'a.md': '[[Shed]] [[b|shed]]',
    });
  });

  it('leaves and reports a note in which it would break a link', () => {
    const answer = given({ 'a.md': 'shed [[b]] `c`' }).propose(replace('shed', '`hut'));
    expect(answer).toMatchObject({
      status: 'unchanged',
      message: expect.stringContaining('would break a link'),
    });
  });

  it("adds no cell to a table, and leaves a picture's size", () => {
    const note = (inText: string, inCell: string) =>
      `${inText} ![[p.png|300]] ![p|300](p.png)\n\n|a|\n|-|\n|${inCell}|\n\n${inText}`;
    expect(after({ 'a.md': note('300', '300') }, replace('300', '[[b|c]]'))).toEqual({
      'a.md': note('[[b|c]]', '[[b\\|c]]'),
    });
  });

  it('sees what earlier steps wrote', () => {
    expect(after({}, changeset(write('a.md', 'shed'), replace('shed', 'hut')))).toEqual({
      'a.md': 'hut',
    });
  });

  it.each([
    [' ', 'a'],
    ['a\nb', 'c'],
    ['a', 'b\nc'],
  ])('refuses %j to %j', (oldText, newText) => {
    expect(after({}, replace(oldText, newText))).toEqual(refusedWith('invalidArguments'));
  });
});

describe('a base', () => {
  it('follows a renamed tag, and those nested in it', () => {
    const base = (tag) =>
      `filters:\n  or:\n    - file.hasTag("a", '${tag}/old')\n    - "!file.tags.contains(\\"#${tag}\\")"\n    - file.hasTag("seeds") || x == "seed"\n`;
    expect(after({ 'v.base': base('seed') }, retag('seed', 'grain'))).toEqual({
      'v.base': base('grain'),
    });
  });

  it('follows a moved folder', () => {
    const base = (to) =>
      `views:\n  - filters: file.inFolder("${to}/Old") || file.folder == "${to}" || file.path.startsWith("${to}/") || file.inFolder("Beds2") || file.inFolder(x + "Beds")\n`;
    expect(after({ 'Beds/v.base': base('Beds') }, move('Beds/', 'a/Plots'))).toEqual({
      'a/Plots/v.base': base('a/Plots'),
    });
  });

  it('or a canvas may not stop parsing, though a step may pass through that', () => {
    const notes = { 'v.base': 'a: [1]\n', 'c.canvas': '{"nodes":[]}', 'bad.canvas': '{a' };
    for (const call of [
      edit('v.base', ']', ''),
      edit('c.canvas', '}', ''),
      write('new.canvas', 'text'),
    ]) {
      expect(after(notes, call)).toEqual(refusedWith('invalidArguments'));
    }
    expect(after(notes, edit('bad.canvas', 'a', 'b'))['bad.canvas']).toBe('{b');
    expect(
      after(notes, changeset(edit('v.base', ']', ''), edit('v.base', '1', '2]')))['v.base'],
    ).toBe('a: [2]\n');
  });
});

describe('a link in a draft follows its heading', () => {
  const touched = (notes, ...steps) =>
    after(notes, changeset(edit('n.md', 'x', 'y'), ...steps))['n.md'];

  it('among namesakes, over several renames', () => {
    const notes = {
      'W.md': '# Mon\n## Meals\n# Tue\n## Meals\n# Wed\n## Meals\n',
      'n.md': 'x [[W#Meals]] [[W#Tue#Meals]] [[W#Wed#Meals]] [a](W.md#meals-2)',
    };
    expect(
      touched(
        notes,
        retitle('W.md', 'Mon#Meals', 'A'),
        retitle('W.md', 'Tue#Meals', 'B'),
        retitle('W.md', 'A', 'C'),
      ),
    ).toBe('y [[W#C]] [[W#Tue#B]] [[W#Wed#Meals]] [a](W.md#meals)');
  });

  it('when a tag or a link in the heading changes', () => {
    const notes = {
      'Oak.md': '',
      'W.md': '## About [[Oak]]\n## To #sow\n',
      'n.md': 'x [[W#About Oak]] [[W#To sow]]',
    };
    expect(touched(notes, move('Oak.md', 'Elm.md'))).toBe('y [[W#About Elm]] [[W#To sow]]');
    expect(touched(notes, retag('sow', 'plant'), move('Oak.md', 'Elm.md'))).toBe(
      'y [[W#About Elm]] [[W#To plant]]',
    );
  });
});
