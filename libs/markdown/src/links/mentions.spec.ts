import { mentionsIn } from './mentions';

it.each([
  ['n.md', '```dataview\r\nLIST FROM [[trees/OAK#h|x]]\r\n```', true],
  ['n.md', '[[Oak]] `[[Oak]]`', true],
  ['n.md', '    [a](Oak.md)', true],
  ['n.md', '```base\nfilters: link("Oak")\n```', false],
  ['n.md', '```yaml\nfilters: link("Oak")\n```', true],
  ['n.md', '<!-- <a href="Oak.md"> -->', true],
  ['n.md', '`[[Cafe\u0301]]`', true],
  ['m.canvas', '{"nodes":[{"text":"`[[Caf\\u00e9]]`"}]}', true],
  ['m.canvas', '{"nodes":[{"text":"[[Oak]]"},{"file":"Oak.md"}]}', false],
  ['b.base', 'a: link("Oak")', false],
  ['n.md', '---\na: "[[Oak]]"\n---\n[[Oak#h]] [a](Oak.md "Oak") <a href=Oak.md>', false],
  ['n.md', 'Oak `Oak` `[[Oaks]]` `[[Elm|Oak]]`', false],
])(
  'whether %s holding %j mentions a note where no move rewrites it: %s',
  (path, text, expected) => {
    expect(mentionsIn(path, text, new Set(['oak', 'café']))).toBe(expected);
  },
);
