import { checkTag } from '../tags';
import { renameTag } from './rename-tag';

const renamed = (text, tag = 'todo', newTag = 'next', path = 'n.md'): any =>
  renameTag(path, text, tag, newTag);
const front = (yaml) => `---\n${yaml}\n---\n`;
const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

it.each([
  ['#todo #TODO/Soon, #todos #a/todo', '#next #next/Soon, #todos #a/todo'],
  ['`#todo` $a #todo b$ http://e.test/#todo [[a #todo]]\n\n    #todo', null],
  [
    front('tags: [ todo,x , "#Todo/a" ] # todo\nb: todo'),
    front('tags: [ next,x , "#next/a" ] # todo\nb: todo'),
  ],
  [
    front("Tags:\n  - 'todo' # why\n  - 7\n  -\n  - todos"),
    front("Tags:\n  - 'next' # why\n  - 7\n  -\n  - todos"),
  ],
  [`${front('tags: a, todo  todo/b')}#todo`, `${front('tags: a, next  next/b')}#next`],
  [front('tags: "#a\\t#todo"'), front('tags: "#a\\t#next"')],
  [front('tags: >\n  a\n  todo'), front('tags: >\n  a\n  next')],
  [front('{tags: [todo]}'), front('{tags: [next]}')],
  [`${front('tags: [todo]\na: b: c')}#todo`, `${front('tags: [todo]\na: b: c')}#next`],
])('renames what is the tag, and nothing else, in %j', (before, after) => {
  expect(renamed(before)).toBe(after ?? before);
  expect(renamed(windows(before), '#todo', '#next')).toBe(windows(after ?? before));
});

it.each([
  ['tags: [todo,x,Next]', 'tags: [x,Next]'],
  ['tags: [next, "todo", TODO]', 'tags: [next]'],
  ['tags: [todo, Todo, x, x]', 'tags: [next, x, x]'],
  ['tags: [\n  todo,\n  next, # why\n]', 'tags: [\n  next, # why\n]'],
  ['tags:\n- todo\n- next', 'tags:\n- next'],
  ['tags:\n  - next\n  - todo # why', 'tags:\n  - next\n  # why'],
  ['tags: "#todo #next todo"', 'tags: "#next"'],
])('keeps the new tag once in %j', (before, after) => {
  expect(renamed(front(before))).toBe(front(after));
  expect(renamed(windows(front(before)))).toBe(windows(front(after)));
});

it('ignores how accents are composed, and renames a nested tag or into one', () => {
  expect(renamed('#cafe\u0301/a/b #café', 'Café/a', 'tea')).toBe('#tea/b #café');
  expect(renamed(front('tags: [a, a/b]'), 'a', 'a/b')).toBe(front('tags: [a/b, a/b/b]'));
});

it('quotes a tag that YAML would read as something else', () => {
  expect(renamed(front('tags: [todo]'), 'todo', 'null')).toBe(front('tags: ["null"]'));
});

it('renames in the text cards of a canvas', () => {
  const canvas = (tag) =>
    `{"nodes":[{"text":"\\"\\u00e9\\"\\n#${tag}/a \`#todo\`","label":"#todo"}]}`;
  expect(renamed(canvas('todo'), 'todo', 'next', 'm.canvas')).toBe(canvas('next'));
});

it.each([
  ['a list that another key shares', front('tags: &a [todo]\nb: *a'), 'invalidFrontmatter'],
  ['an alias', front('b: &a todo\ntags: [*a]'), 'invalidFrontmatter'],
  ['endless nesting', `${'> '.repeat(500)}#todo`, 'tooLarge'],
])('refuses %s', (_, text, code) => expect(renamed(text).error.code).toBe(code));

it.each([
  ['#a/b', undefined],
  ['#', '"" is not a valid tag: it is empty.'],
  ['a b', '"a b" is not a valid tag: it holds " ".'],
  ['2031', '"2031" is not a valid tag: it has only digits.'],
])('checkTag says what is wrong with %j', (name, message) => {
  expect(checkTag(name)?.error.message).toBe(message);
});
