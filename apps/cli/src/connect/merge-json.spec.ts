import { parse } from 'jsonc-parser';
import { withEntry } from './merge-json';

const entry = { url: 'http://127.0.0.1:4747/mcp' };

test.each([
  ['nothing', ''],
  ['an empty object', '{}'],
  ['no such section', '{\n  "theme": "dark" // mine\n}\n'],
  ['an empty section', '{ "servers": {} }'],
  ['a comment in an empty section', '{\n  "servers": {\n    // none yet\n  }\n}\n'],
  ['trailing commas', '{\n  "servers": {\n    "other": { "url": "x" }, // keep\n  },\n}\n'],
  ['tabs and CRLF', '{\r\n\t/* mine */\r\n\t"servers": {\r\n\t\t"other": 1\r\n\t}\r\n}\r\n'],
  ['an earlier entry', '{\n  // mine\n  "servers": { "lettuce": { "old": true }, "other": 1 }\n}'],
])('a file with %s gains the entry and keeps the rest', (_name, text) => {
  const before = parse(text) ?? {};
  const merged = withEntry(text, 'servers', 'lettuce', entry);
  expect(parse(merged)).toEqual({ ...before, servers: { ...before.servers, lettuce: entry } });
  for (const comment of text.match(/\/\/ .*|\/\*.*\*\//g) ?? []) expect(merged).toContain(comment);
});

test('the lines of other servers, the indent and a byte order mark stay as they are', () => {
  const other = '    "servers": {\n        "other": { "args": [1,2] } // mine\n    }\n';
  expect(withEntry(`\ufeff{\n${other}}\n`, 'servers', 'lettuce', entry)).toBe(`\ufeff{
    "servers": {
        "lettuce": {
            "url": "http://127.0.0.1:4747/mcp"
        },
        "other": { "args": [1,2] } // mine
    }
}
`);
});

test.each([
  ['{\n  "servers": {\n    "a" 1\n}}', 'line 3 is not valid JSON'],
  ['[]', 'does not hold a JSON object'],
  ['{ "servers": [] }', '"servers" is not an object'],
  ['{ "servers": {}, "servers": {} }', 'is there twice'],
])('%j is refused', (text, why) => {
  expect(() => withEntry(text, 'servers', 'lettuce', entry)).toThrow(why);
});
