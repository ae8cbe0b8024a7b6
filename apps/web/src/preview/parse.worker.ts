import remarkBreaks from 'remark-breaks';
import remarkGfm from 'remark-gfm';
import { remarkHighlightMark } from 'remark-highlight-mark';
import remarkParse from 'remark-parse';
import remarkRehype from 'remark-rehype';
import { unified } from 'unified';
import { parse as parseYaml } from 'yaml';
import { findFrontmatter } from '#markdown';
import { markCalloutsAndTasks } from './callouts-and-tasks';
import { remarkWikilinks, withFormulas } from './inline-syntax';
import type { Parsed, Property, Tree, Value } from './parse';

const MAX_NESTING = 20;

const markdown = unified()
  .use(remarkParse)
  // In Obsidian only two tildes strike text out. One means "about", or a range.
  .use(remarkGfm, { singleTilde: false })
  .use([remarkWikilinks, remarkHighlightMark, remarkBreaks])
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
  const block = findFrontmatter(data);
  const frontmatter = block ? data.slice(block.from, block.to) : undefined;
  // The parser would skip a byte order mark here, and then miscount the formulas' offsets.
  const { text, remarkFormulas } = withFormulas(
    data.slice(block?.bodyStart).replace(/^\uFEFF/, ''),
  );
  const processor = markdown().use(remarkFormulas);
  const body = processor.runSync(processor.parse(text)) as Tree;
  markCalloutsAndTasks(body);
  const parsed: Parsed = { properties: frontmatter && propertiesIn(frontmatter), body };
  postMessage(
    JSON.stringify(parsed, (key, value: unknown) => (key === 'position' ? undefined : value)),
  );
});

function propertiesIn(frontmatter: string): Parsed['properties'] {
  try {
    // In this schema every value stays as it is written, so `1.10` does not become 1.1.
    const options = { schema: 'failsafe', logLevel: 'error', mapAsMap: true } as const;
    const values: unknown = parseYaml(frontmatter, options);
    return values instanceof Map ? toProperties(values, 0) : frontmatter;
  } catch {
    return frontmatter;
  }
}

function toProperties(map: Map<unknown, unknown>, depth: number): Property[] {
  return [...map].map(([name, value]) => {
    // YAML reads a template's `{{date}}` as a map whose key is a map.
    if (typeof name !== 'string') throw new Error('The name of a property is not text.');
    return { name, value: toValue(value, depth) };
  });
}

function toValue(value: unknown, depth: number): Value {
  if (depth > MAX_NESTING) throw new Error('The properties are nested too deeply.');
  if (value instanceof Map) return { properties: toProperties(value, depth + 1) };
  if (Array.isArray(value)) return value.map((item) => toValue(item, depth + 1));
  return typeof value === 'string' ? value : '';
}
