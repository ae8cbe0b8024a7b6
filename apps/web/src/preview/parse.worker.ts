import remarkBreaks from 'remark-breaks';
import remarkGfm from 'remark-gfm';
import { remarkHighlightMark } from 'remark-highlight-mark';
import remarkParse from 'remark-parse';
import remarkRehype from 'remark-rehype';
import { unified } from 'unified';
import { parse as parseYaml } from 'yaml';
import { markCalloutsAndTasks, remarkWikilinks } from './obsidian';
import type { Parsed, Tree } from './parse';

const FRONTMATTER = /^\uFEFF?---\n((?:[^]*?\n)??)---(?:\n|$)/;

const processor = unified()
  .use(remarkParse)
  .use([remarkGfm, remarkWikilinks, remarkHighlightMark, remarkBreaks])
  .use(remarkRehype, {
    // HTML then stays in the tree as `raw` nodes, which the page shows as text.
    allowDangerousHtml: true,
    // The one kind of node that has no HTML of its own is a highlight.
    unknownHandler: (state, node: Parameters<typeof state.all>[0]) => ({
      type: 'element',
      tagName: 'mark',
      properties: {},
      children: state.all(node),
    }),
  });

addEventListener('message', ({ data }: MessageEvent<string>) => {
  const [block = '', frontmatter] = FRONTMATTER.exec(data) ?? [];
  const body = processor.runSync(processor.parse(data.slice(block.length))) as Tree;
  markCalloutsAndTasks(body);
  const parsed: Parsed = { properties: frontmatter && propertiesIn(frontmatter), body };
  postMessage(
    JSON.stringify(parsed, (key, value: unknown) => (key === 'position' ? undefined : value)),
  );
});

function propertiesIn(frontmatter: string): Parsed['properties'] {
  try {
    // In this schema every value stays as it is written, so `1.10` does not become 1.1.
    const values: unknown = parseYaml(frontmatter, { schema: 'failsafe', logLevel: 'error' });
    if (typeof values !== 'object' || !values || Array.isArray(values)) return frontmatter;
    const spell = (value: unknown): string =>
      typeof value === 'string' ? value : JSON.stringify(value);
    return Object.entries(values).map(([name, value]) => ({
      name,
      value: Array.isArray(value) ? value.map(spell) : spell(value ?? ''),
    }));
  } catch {
    return frontmatter;
  }
}
