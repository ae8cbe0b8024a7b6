import { renameHeading } from './headings';

const renamed = (text, heading, newHeading) => {
  const result = renameHeading(text, heading, newHeading);
  return 'error' in result ? result.error.code : result.text;
};

it.each([
  ['## Old\n[[#Old]]\n', '## New\n[[#Old]]\n'],
  ['\ufeff  ##\tOld  ## \r\nx', '\ufeff  ##\tNew  ## \r\nx'],
  ['---\na: Old\n---\n# Old', '---\na: Old\n---\n# New'],
  ['\ufeff Old \r\n===\r\nx', '\ufeff New \r\n===\r\nx'],
  ['x\r\rOld\r---', 'x\r\rNew\r---'],
])('only the text of the heading changes in %j', (before, after) => {
  expect(renamed(before, 'old', 'New')).toBe(after);
});

it('renames a heading of two lines, and an empty one', () => {
  expect(renamed('a\nb\n---\n', 'a b', 'New')).toBe('New\n---\n');
  expect(renamed('##\n', '##', 'New')).toBe('## New\n');
});

it('gives both texts as written, and keeps the level whatever #s it is given', () => {
  expect(renameHeading('## Cafe\u0301', '## café', ' ### CAFÉ ')).toEqual({
    text: '## CAFÉ',
    heading: 'Cafe\u0301',
    newHeading: 'CAFÉ',
  });
  expect(renamed('## Old', 'Old', '#1 of all')).toBe('## #1 of all');
});

it('takes no links from an earlier heading of the same name', () => {
  expect(renameHeading('# A\n## A', '## A', 'B')).toEqual({
    text: '# A\n## B',
    heading: 'B',
    newHeading: 'B',
  });
});

it.each([
  ['# A', 'B', 'headingNotFound'],
  ['# Old\n# Old', 'B', 'headingAmbiguous'],
  ['# Old', ' ## ', 'invalidArguments'],
  ['# Old', 'a\nb', 'invalidArguments'],
  ['# Old', 'a #', 'invalidArguments'],
  ['# Old', '|', 'invalidArguments'],
  ['Old\n===', '- a', 'invalidArguments'],
  ['# Old\n## A: b', 'a B', 'invalidArguments'],
])('in %j, Old to %j is %s', (text, newHeading, code) => {
  expect(renamed(text, 'Old', newHeading)).toBe(code);
});
