import fc from 'fast-check';
import { parse } from 'yaml';
import { readFrontmatter } from './read';
import { updateFrontmatter } from './update';

const note = (yaml) => `---\n${yaml}\n---\nbody\n`;
const update = (yaml, change): any => updateFrontmatter(note(yaml), change);

describe('setting and removing keys', () => {
  it.each([
    ['a: 01234 # zip\nb: 1', { set: { b: 2, c: 3 } }, 'a: 01234 # zip\nb: 2\nc: 3'],
    ['"a" : 1 # why', { set: { a: 'x' } }, '"a" : x # why'],
    ['a: # why\nb: 1', { set: { a: 1 } }, 'a: 1 # why\nb: 1'],
    ['a: # why\n  - x\n# next\nb: 1', { set: { a: 1 } }, 'a: 1 # why\n# next\nb: 1'],
    ['a: 1 # why', { set: { a: ['x'] } }, 'a: # why\n  - x'],
    ['a: [x]', { set: { a: ['y', 'p, q'] } }, 'a: [y, "p, q"]'],
    ['a:\n- x', { set: { a: ['y'] } }, 'a:\n- y'],
    ['a: |\n  x\n\n  # y\n\nb: 1', { set: { a: 'z' } }, 'a: z\n\nb: 1'],
    ['a: 1', { set: { b: { c: [{ d: 1, e: [] }] } } }, 'a: 1\nb:\n  c:\n    - d: 1\n      e: []'],
    ['  a: 1', { set: { b: 2 } }, '  a: 1\n  b: 2'],
    ["a: 'x'\nb: 007", { set: { a: 'x', b: '007' }, remove: ['c'] }, "a: 'x'\nb: 007"],
    ['# top\na:\n  b: 1\n# next\n\nc: 1', { remove: ['a'] }, '# top\n# next\n\nc: 1'],
    ['a: {{date}}', { set: { b: null } }, 'a: {{date}}\nb: null'],
    ['a: 1', { set: JSON.parse('{"__proto__":1,"b: c":2}') }, 'a: 1\n__proto__: 1\n"b: c": 2'],
    ['{}', { set: { a: 1 } }, 'a: 1'],
  ])('%j with %j', (before, change, after) => expect(update(before, change)).toBe(note(after)));

  it.each([
    'tea',
    "it's",
    '2031-04-09',
    '10:30',
    'https://a.example/#b',
    'é 🌲',
    'word '.repeat(60).trim(),
  ])('leaves %j unquoted', (a) => expect(update('a: 1', { set: { a } })).toBe(note(`a: ${a}`)));

  it.each(['', '007', 'true', 'null', '[[Tea]]', '#x', 'a: b', 'a #b', ' a', 'a\n---\nb', '"a'])(
    'quotes %j',
    (a) => expect(update('a: 1', { set: { a } })).toBe(note(`a: ${JSON.stringify(a)}`)),
  );

  it('gives a note a block, after its byte order mark and with its line ends', () => {
    expect(updateFrontmatter('\ufeffx\r\n', { set: { a: 1 } })).toBe(
      '\ufeff---\r\na: 1\r\n---\r\nx\r\n',
    );
    expect(updateFrontmatter('x', { remove: ['a'], removeTags: ['b'] })).toBe('x');
  });
});

describe('adding and removing tags', () => {
  it.each([
    ['x: 1', ['#a', 'A'], [], 'x: 1\ntags:\n  - a'],
    ['tags:', ['a'], [], 'tags:\n  - a'],
    ['tags: []', ['a'], [], 'tags: [a]'],
    ['tags: [a, "b"] # why', ['c'], ['#A'], 'tags: ["b", c] # why'],
    ['tags: [\n  a, # why\n  b,\n  c\n]', ['d'], ['b'], 'tags: [\n  a, # why\n  c, d\n]'],
    ['tags:\n- a # why\n- b\n# next\nx: 1', ['c'], ['b'], 'tags:\n- a # why\n- c\n# next\nx: 1'],
    ['tags:\n    - "#A"', ['a', 'null'], [], 'tags:\n    - "#A"\n    - "null"'],
    ['tags:\n  - a\n  -\nx: 1', ['b'], [], 'tags:\n  - a\n  -\n  - b\nx: 1'],
    ['tags:\n  - a', [], ['a'], 'tags: []'],
    ['tags: a, b', ['c'], [], 'tags:\n  - a\n  - b\n  - c'],
    ['tags: a, b', ['B'], ['c'], 'tags: a, b'],
    ['Tags: [a]', ['b'], [], 'Tags: [a, b]'],
  ])('%j plus %j minus %j', (before, addTags, removeTags, after) => {
    expect(update(before, { addTags, removeTags })).toBe(note(after));
  });

  it('leaves tags in the body alone', () => {
    expect(updateFrontmatter('#a\n', { removeTags: ['a'] })).toBe('#a\n');
  });
});

describe('refusals', () => {
  const deep = JSON.parse(`${'['.repeat(64)}${']'.repeat(64)}`);
  it.each([
    ['a: 1\nb: c: d', { set: { e: 1 } }, 'invalidFrontmatter', 'line 3'],
    ['a: 1\na: 2', { set: { e: 1 } }, 'invalidFrontmatter', '"a" is repeated'],
    ['{a: 1}', { set: { e: 1 } }, 'invalidFrontmatter', 'one {…} map'],
    ['a: &x 1\nb: *x', { remove: ['a'] }, 'invalidFrontmatter', 'anchor'],
    ['tags: &x [a]\nb: *x', { addTags: ['c'] }, 'invalidFrontmatter', 'also alter "b"'],
    ['tags: {a: 1}', { addTags: ['c'] }, 'invalidFrontmatter', 'holds a map'],
    ['a: 1', { addTags: ['two words'] }, 'invalidArguments', 'not a valid tag'],
    ['a: 1', { addTags: ['2031'] }, 'invalidArguments', 'not a valid tag'],
    ['a: 1', { addTags: ['b'], removeTags: ['#B'] }, 'invalidArguments', 'both'],
    ['a: 1', { set: { a: 2 }, remove: ['a'] }, 'invalidArguments', 'both'],
    ['a: 1', { set: { a: Infinity } }, 'invalidArguments', 'out of range'],
    ['a: 1', { set: { a: deep } }, 'invalidArguments', '64'],
  ])('%j, case %#', (yaml, change, code, cause) => {
    expect(update(yaml, change).error).toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
  });
});

it('changes only the lines of the keys named, and reads back as set', () => {
  const spellings = [
    ' 01234',
    ' 10:30 # why',
    '',
    " 'it''s'",
    ' [a,b]',
    ' [a,\n  b]',
    '\n- a\n- b',
    '\n    - x: 1\n      y:',
    ' |\n  a\n\n  # b',
    ' >-\n  a\n  b',
    ' a\n  b',
    ' {x: 1}',
    '\n  x:\n    - 1',
    ' "a\\n"  ',
  ];
  const keys = fc.constantFrom('a', 'b', 'c d', 'é', 'f');
  const entry = fc.tuple(
    keys,
    fc.constantFrom(...spellings),
    fc.constantFrom('', '\n', '# note\n'),
  );
  const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }));
  const value = fc
    .oneof(text, fc.jsonValue({ maxDepth: 3 }))
    .map((each) => JSON.parse(JSON.stringify(each)));
  const property = fc.property(
    fc.uniqueArray(entry, { selector: ([key]) => key }),
    fc.dictionary(keys, value, { maxKeys: 3, noNullPrototype: true }),
    fc.array(keys, { maxLength: 2 }),
    fc.constantFrom('\n', '\r\n'),
    (entries, set, unwanted, lineEnd) => {
      const remove = unwanted.filter((key) => !(key in set));
      const lines = entries.map(([key, written, gap]) => `${key}:${written}\n${gap}`);
      const before = `---\n${lines.join('')}---\nbody`.replaceAll('\n', lineEnd);
      const after = updateFrontmatter(before, { set, remove }) as string;

      const literal = (part) => part.replace(/[^\w\n]/g, '\\$&');
      const anyValue = ':.*\n(?:(?:[ -].*|(?=\n  ))\n)*';
      const pattern = entries.map(([key, , gap], index) => {
        if (key in set) return key + anyValue + gap;
        return remove.includes(key) ? gap : literal(lines[index]);
      });
      const added = Object.keys(set).filter((key) => !entries.some(([old]) => old === key));
      const whole = `^---\n${pattern.join('')}${added.map((key) => key + anyValue).join('')}---\nbody$`;
      expect(after).toMatch(new RegExp(whole.replaceAll('\n', lineEnd)));

      expect(readFrontmatter(after).values).toMatchObject(set);
      const byCoreSchema = parse(after.slice(3, after.lastIndexOf('---'))) ?? {};
      for (const key of Object.keys(set)) {
        if (set[key] !== '01234') expect(byCoreSchema[key]).toEqual(set[key]);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 600 });
});
