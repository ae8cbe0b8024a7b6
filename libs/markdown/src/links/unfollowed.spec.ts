import { unfollowedIn } from './unfollowed';

it.each([
  ['plain prose', 'See [[Oak]], and pond.png.\n', {}],
  ['an inline query', 'Due: `= this.due`\n', { queries: [' this.due'] }],
  ['an inline script', '`$= dv.pages("#tree")`\n', { queries: [' dv.pages("#tree")'] }],
  ['a field', 'cover:: img/pond.png\n', { files: ['img/pond.png'] }],
  ['a field in brackets', 'The pond [cover:: pond.png]\n', { files: ['pond.png'] }],
  ['a property', '---\ncover: pond.png\n---\n', { files: ['pond.png'] }],
])('finds what a note without a block names in %s', (_name, text, found) => {
  expect(unfollowedIn('n.md', text)).toEqual({ files: [], queries: [], ...found });
});
